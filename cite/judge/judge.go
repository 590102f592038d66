// Package judge decides whether sources back a claim.
//
// Words locate the places that bear on the claim, and an entailment model, the
// checker, reads them. Code keeps a veto on what it does better: figures, dates
// and units. With no checker, only a whole sentence of a source is supported.
//
// It serves forage's own packages, and may change in any release.
package judge

import (
	"context"
	"slices"
	"sync"

	"github.com/forage/forage/llm"
)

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
	Verdict      Verdict
	Score        float64   // at least 0.5 if supported, and under 0.2 if unsupported
	Backing      []Backing // best first; if Contradicted, what says otherwise
	Reason       string    // why it is not supported
	Contradicted bool      // a source says otherwise
	Bears        bool      // some source speaks of what the claim does, whether or not it agrees
	Vetoed       bool      // the claim has a figure, name or identifier that its sources do not give
	Traceless    bool      // it is unclear only for the words that it shares with a source: the checker found nothing of it there
	Derived      bool      // its figure is the sum, difference or ratio of two in the sources

	Features []float64 // what the score was made from, as in FeatureNames; nil if the English checker did not decide

	stitched bool // it is unclear only because it joins pages that do not belong together
}

// Backing is the words of a passage that back a claim.
type Backing struct {
	Corpus  *Corpus
	Passage int
	Quote   string
}

// Judge checks claims. It is safe for concurrent use.
type Judge struct {
	checkers llm.Checkers
	warned   sync.Map

	mu       sync.Mutex
	readings map[llm.Pair]llm.Entailment // the latest, as the checks of a claim or a table's row come back to the same pairs
}

// New returns a Judge. It warns once of a checker that it needs and lacks, or that fails, and goes on without it.
func New(checkers llm.Checkers) *Judge {
	return &Judge{checkers: checkers, readings: map[llm.Pair]llm.Entailment{}}
}

// Check judges a claim against one or more sources.
func (j *Judge) Check(ctx context.Context, claim Claim, corpora ...*Corpus) Finding {
	s := locate(claim, corpora)
	if IsYesOrNo(claim.Text) && len(s.ranked) > 0 {
		return Finding{Verdict: Unclear, Score: 0.35, Bears: true, Backing: s.backing(s.ranked[:1]), Reason: "a bare yes or no has no words to check"}
	}
	if s.repeatsSource() {
		return Finding{Verdict: Supported, Score: 1, Bears: true, Backing: s.backing([]*place{{unit: s.copied}})}
	}
	if cells := claim.cells(); cells != nil {
		return j.checkAll(ctx, cells, corpora)
	}
	var f Finding
	if len(s.ranked) > 0 && !s.differs(s.ranked[0].passage) {
		f = j.requote(ctx, s, j.read(ctx, s))
	}
	if f.Verdict != Supported && !f.Contradicted {
		if far, ok := j.scan(ctx, s); ok && (f.Verdict == "" || far.Score > f.Score) {
			f = far
		}
	}
	if f.Verdict == "" {
		f = Finding{Verdict: Unsupported, Reason: notSaid}
	}
	return f
}

const (
	notSaid      = "the sources do not say this"
	notQuiteSaid = "the source does not quite say this"
)

// checkAll gives the parts of a claim the verdict of the weakest.
func (j *Judge) checkAll(ctx context.Context, parts []Claim, corpora []*Corpus) Finding {
	var all Finding
	var backing []Backing
	for i, part := range parts {
		f := j.Check(ctx, part, corpora...)
		if f.Contradicted {
			return f
		}
		for _, b := range f.Backing {
			if !slices.ContainsFunc(backing, func(had Backing) bool { return had.Corpus == b.Corpus && had.Passage == b.Passage }) {
				backing = append(backing, b)
			}
		}
		if f.Bears = f.Bears || all.Bears; i == 0 || f.Score < all.Score {
			all = f
		}
		all.Bears = f.Bears
	}
	if all.Features = nil; all.Verdict == Supported {
		all.Backing = backing
	}
	return all
}
