package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/forage/forage/internal/text"
)

// Claim is a sentence to judge, and what is known of it.
type Claim struct {
	Text     string
	Question string // that it answers; its words are no evidence
	Header   string // of the table that it is a row of
	Cited    []int  // the passages that the writer named, which win ties
	Alone    bool   // it is no list item, so if it is only a name or a figure, it answers the question
	Strict   bool   // the writer saw only this evidence, so half a clause from elsewhere is suspect
	Small    bool   // the writer is a small model, so one sentence of the evidence must state it
}

// Verdict is what judging a claim found.
type Verdict string

// The verdicts.
const (
	Supported   Verdict = "supported"
	Unclear     Verdict = "unclear"
	Unsupported Verdict = "unsupported"
)

// Finding is a verdict and its grounds.
type Finding struct {
	Verdict Verdict
	Score   float64   // at least 0.5 if supported, and under 0.2 if unsupported
	Backing []Backing // best first
	Reason  string    // why it is not supported
	Open    bool      // it is unclear for want of understanding, so a model might settle it
	Foreign bool      // it is in another language than the evidence

	Rule     string    // the one that objected
	Features []float64 // for training, as in FeatureNames

	floor, ceiling Verdict // what the rules allow
}

// Backing is the words of a passage that back a claim.
type Backing struct {
	Passage int
	Quote   string
}

// FeatureNames returns what the logistic model sees, in order.
func FeatureNames() []string {
	return []string{
		"bias", "cover by the best three sentences in a row", "cover by all the evidence, rare words weighing more",
		"word pairs kept", "names and figures missing near by", "the first word is near by",
	}
}

func (m *match) features() []float64 {
	var window []int
	var three, all, total, strays, first float64
	counts := make([]float64, len(m.terms))
	for u, hits := range m.hits {
		for _, h := range hits {
			counts[h.term]++
		}
		if u < len(m.units) && (len(hits) > 0 || len(m.hits[m.about(u)]) > 0) {
			run := []int{u, u + 1, u + 2}[:min(3, m.passages[m.units[u].passage].end-u)]
			if cover := m.cover(run...); cover > three {
				three, window = cover, append(window[:0], run...)
			}
		}
	}
	for i, t := range m.terms {
		weight := t.weight / math.Sqrt(max(1, counts[i]))
		all, total = all+t.found*weight, total+weight
		if (t.name || t.figure != nil) && !m.has(i, m.chosen...) {
			strays++
		}
	}
	if m.has(0, window...) || m.has(0, m.chosen[:min(2, len(m.chosen))]...) {
		first = 1
	}
	return []float64{1, three, all / max(total, 1e-9), m.phrasing(m.pairs(), m.chosen...), math.Log1p(strays), first}
}

// Judge weighs a claim against the corpus.
func (c *Corpus) Judge(claim Claim) Finding { return c.match(claim).finding() }

func (m *match) finding() Finding {
	f := Finding{Features: m.features(), Backing: m.backing(), floor: Unsupported}
	odds := 0.0
	for i, x := range f.Features {
		odds += weights[i] * x
	}
	o := m.object()
	f.ceiling, f.Rule = o.ceiling, o.rule
	foreign := m.foreign() && !m.lacksLargeFigure()
	switch {
	case foreign && (o.ceiling != Supported || !m.copied()):
		if f.floor = Unclear; o.ceiling == Unsupported {
			f.ceiling = Unclear
		}
	case len(m.chosen) == 0:
		f.ceiling = Unsupported
	case o.ceiling == Supported && m.copied():
		odds, f.floor = max(odds, accept+3), Supported
	case o.rule == Derived && o.ceiling == Unclear:
		f.floor = Unclear
	}
	f.Verdict, f.Score, f.Reason = f.Under(odds, accept, reject), score(odds), o.reason
	switch {
	case f.Verdict == Supported:
	case f.Verdict == Unsupported:
		if f.Score = min(f.Score, 0.1+0.09*f.Score); o.ceiling != Unsupported {
			f.Reason = "the sources do not say this"
		}
	case foreign && (odds < accept || o.ceiling == Unsupported):
		f.Score, f.Reason, f.Open, f.Foreign = 0.35, "it is in another language than its sources", true, true
		if len(f.Backing) == 0 && len(m.claim.Cited) > 0 {
			f.Backing = []Backing{{Passage: m.claim.Cited[0]}}
		}
	case o.ceiling == Unclear:
		f.Score, f.Open = max(0.2, min(f.Score, 0.2+f.Score/4)), o.rule == scattered || o.rule == unbackedRule || o.rule == deniedRule || o.rule == looseRule
	default:
		f.Reason, f.Open = "the sources have only some of its words", true
	}
	return f
}

// Under returns the verdict for the given log odds and bars, within what the rules allow.
func (f Finding) Under(odds, accept, reject float64) Verdict {
	switch {
	case f.ceiling == Supported && (odds >= accept || f.floor == Supported):
		return Supported
	case f.ceiling == Unsupported, odds < reject && f.floor == Unsupported:
		return Unsupported
	}
	return Unclear
}

// score scales log odds so that the bars fall at 0.5 and 0.2.
func score(odds float64) float64 {
	if odds -= accept; odds < 0 {
		odds *= math.Log(4) / (accept - reject)
	}
	return 1 / (1 + math.Exp(-odds))
}

// copied reports whether one sentence of the evidence has all the claim's words, in its order.
func (m *match) copied() bool {
	return len(m.chosen) > 0 && m.cover(m.chosen[0]) > 0.999 && m.phrasing(m.pairs(), m.chosen[0]) > 0.999
}

// backing returns a quotation from each passage that the claim needs.
func (m *match) backing() []Backing {
	type run struct{ passage, first, last int }
	var runs []run
	var cited []int // all the units of their passages
	for _, u := range m.chosen {
		p := m.units[u].passage
		i := slices.IndexFunc(runs, func(r run) bool { return r.passage == p })
		switch {
		case i < 0 && (len(runs) == 0 || m.adds(u, cited)):
			runs = append(runs, run{p, u, u})
			for at := m.passages[p].first; at < m.passages[p].end; at++ {
				cited = append(cited, at)
			}
		case i >= 0 && m.adds(u, []int{runs[i].first, runs[i].last}):
			if r := &runs[i]; m.units[max(r.last, u)].span.End-m.units[min(r.first, u)].span.Start <= maxQuote {
				r.first, r.last = min(r.first, u), max(r.last, u)
			}
		}
	}
	var backing []Backing
	for _, r := range runs {
		p := &m.passages[r.passage]
		quote := text.Span{Start: m.units[r.first].span.Start, End: m.units[r.last].span.End}.Of(p.Text)
		if len(m.hits[r.first]) == 0 && p.Title != "" && len(m.hits[m.about(r.first)]) > 2 {
			quote = p.Title
		}
		backing = append(backing, Backing{r.passage, strings.TrimSpace(quote)})
	}
	return backing
}

// adds reports whether a unit has more of the claim than others do: a name, a
// figure, or a fair share of its words. One stray word earns no citation.
func (m *match) adds(unit int, others []int) bool {
	words, weight := 0, 0.0
	for i, t := range m.terms {
		if m.has(i, unit) && !m.has(i, others...) {
			if t.name || t.figure != nil {
				return true
			}
			words, weight = words+1, weight+t.weight
		}
	}
	return words >= 2 && weight >= 0.15*m.total
}

const maxQuote = 600 // bytes of several sentences
