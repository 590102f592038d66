package judge

import (
	"math"
	"slices"
	"strings"
)

// term is a distinct word or figure of a claim that says something.
type term struct {
	*token
	weight float64
	found  float64 // the best credit that any unit gives it
	name   bool
	maybe  bool // it opens the sentence, and may be a name
	asked  bool // the question has it too
	lower  bool // the evidence has it without a capital
	proper bool // the evidence has it with one, where other words have none
}

// hit says that a unit has a term: with credit 1, or less for a related word.
type hit struct {
	term   int
	credit float64
}

const related = 0.75

// match is a claim laid against a corpus.
type match struct {
	*Corpus
	claim    Claim
	tokens   []token
	language language
	terms    []term
	index    map[string]int // of terms, by key
	total    float64        // their weight
	hits     [][]hit        // for each unit, as Corpus.each numbers them
	topical  []float64      // for each unit, its share of the words of the question and the header
	chosen   []int          // the units that together cover the most, best first
	stated   bool           // the claim is a small model's, and chosen states it
	scratch  []float64
}

func (c *Corpus) match(claim Claim) *match {
	m := &match{Corpus: c, claim: claim, index: map[string]int{}}
	m.tokens = tokenize(nil, claim.Text, 0, len(claim.Text))
	if m.language = languageOf(m.tokens); m.language == 0 && len(m.tokens) > 2 {
		m.language = languageOf(tokenize(nil, claim.Question, 0, len(claim.Question)))
	}
	asked := keys(claim.Question)
	for i := range m.tokens {
		t := &m.tokens[i]
		if _, seen := m.index[t.key]; !seen && !t.stop {
			m.index[t.key] = len(m.terms)
			m.terms = append(m.terms, term{token: t, asked: asked[t.key]})
		}
	}
	for key := range keys(claim.Header) {
		asked[key] = true
	}
	m.scratch = make([]float64, len(m.terms))
	m.findTerms(asked)
	m.findAcronyms()
	m.weigh()
	if claim.Small {
		m.chosen = m.stating()
	}
	if m.stated = m.chosen != nil; !m.stated {
		m.choose()
	}
	return m
}

// findTerms fills hits and topical.
func (m *match) findTerms(topic map[string]bool) {
	var wanted sieve
	for key := range topic {
		wanted.add(key)
	}
	kin := map[string][]int{}
	var figures []int
	for i, t := range m.terms {
		if wanted.add(t.key); t.figure != nil {
			figures = append(figures, i)
		} else if len(t.key) >= kinPrefix {
			kin[t.key[:kinPrefix]] = append(kin[t.key[:kinPrefix]], i)
		}
	}
	hedged := hedges(m.claim.Text)
	m.hits, m.topical = make([][]hit, len(m.units)+len(m.passages)), make([]float64, len(m.units)+len(m.passages))
	m.each(func(at int, u *unit) {
		var seen []string
		for j, mark := range u.marks {
			if !wanted.passes(mark) {
				continue
			}
			t := &u.tokens[j]
			if i, ok := m.index[t.key]; ok {
				m.add(at, i, 1)
				m.terms[i].lower = m.terms[i].lower || !t.capital
				m.terms[i].proper = m.terms[i].proper || t.capital && !t.opens
			}
			if t.stop {
				continue
			}
			if t.tail != "" {
				if i, ok := m.index[t.tail]; ok {
					m.add(at, i, 1)
					if i, ok := m.index[t.head]; ok {
						m.add(at, i, 1)
					}
				}
			}
			if len(topic) > 0 && topic[t.key] && !slices.Contains(seen, t.key) {
				seen = append(seen, t.key)
				m.topical[at] += 1 / float64(len(topic))
			}
			if t.figure != nil {
				if i, ok := m.index[t.figure.alt]; ok && m.terms[i].figure == nil {
					m.add(at, i, 1)
				}
				for _, i := range figures {
					if sameFigure(m.terms[i].token, t, hedged) {
						m.add(at, i, 1)
					}
				}
			} else if len(t.key) >= kinPrefix {
				for _, i := range kin[t.key[:kinPrefix]] {
					if akin(m.terms[i].token, t) {
						m.add(at, i, related)
					}
				}
			}
		}
	})
}

func (m *match) add(unit, term int, credit float64) {
	m.terms[term].found = max(m.terms[term].found, credit)
	for i, h := range m.hits[unit] {
		if h.term == term {
			m.hits[unit][i].credit = max(h.credit, credit)
			return
		}
	}
	m.hits[unit] = append(m.hits[unit], hit{term, credit})
}

// akin reports whether two words seem to have one root, as "Egypt" and "Egyptian" do.
func akin(a, b *token) bool {
	n := 0
	for n < min(len(a.key), len(b.key)) && a.key[n] == b.key[n] {
		n++
	}
	short, long := min(len(a.key), len(b.key)), max(len(a.key), len(b.key))
	if strings.ContainsAny(a.key, "0123456789") || a.key[0] >= 0xe0 {
		return false
	}
	if a.capital && !a.opens { // Austria is not Australia
		return n == short && long-n <= 3 || n >= 5 && n == short-1 && long-n <= 3
	}
	return n == short && long-n <= 5 || n >= 5 && n >= short-2
}

func hedges(claim string) bool {
	claim = strings.ToLower(claim)
	return slices.ContainsFunc([]string{"about ", "around ", "approx", "roughly ", "nearly ", "almost ", "over ", "more than ", "some ", "~", "rund ", "etwa ", "约"},
		func(hedge string) bool { return strings.Contains(claim, hedge) })
}

// sameFigure reports whether a claim's figure is the evidence's, or a fair rounding of it.
func sameFigure(claimed, given *token, hedged bool) bool {
	a, b := claimed.figure, given.figure
	if claimed.key == given.key || claimed.key == b.alt || a.alt == given.key {
		return true
	}
	if claimed.isYear() || given.isYear() || a.spelt && a.value < 100 || a.step <= b.step || a.unit != b.unit && a.unit != "" {
		return false
	}
	off := math.Abs(a.value - b.value)
	return off <= a.step/2 && (hedged && off <= b.value/20 || a.value >= 1e6 && a.value >= 10*a.step)
}

// about returns the index in hits of the title that a unit stands under.
func (m *match) about(unit int) int { return len(m.units) + m.units[unit].passage }

// cover returns the share of the claim that some units, with their titles, have between them.
func (m *match) cover(units ...int) float64 {
	sum := 0.0
	for _, u := range units {
		for _, at := range [2]int{u, m.about(u)} {
			for _, h := range m.hits[at] {
				sum += max(0, h.credit-m.scratch[h.term]) * m.terms[h.term].weight
				m.scratch[h.term] = max(h.credit, m.scratch[h.term])
			}
		}
	}
	if sum > 0 {
		clear(m.scratch)
		sum /= m.total
	}
	return sum
}

// has reports whether any of the units, or their titles, has a term.
func (m *match) has(term int, units ...int) bool {
	return slices.ContainsFunc(units, func(u int) bool { return m.holds(u, term) || m.holds(m.about(u), term) })
}

// holds reports whether a unit has a term, its title aside.
func (m *match) holds(u, term int) bool {
	return slices.ContainsFunc(m.hits[u], func(h hit) bool { return h.term == term })
}

// choose picks up to four units greedily. Near ties go to the unit that shares
// most phrases with the claim, that the writer cited, or that is on the topic.
func (m *match) choose() {
	bonus := make([]float64, len(m.units))
	pairs := m.pairs()
	for u := range m.units {
		if len(m.hits[u]) > 1 {
			bonus[u] = 0.1 * m.phrasing(pairs, u)
		}
		bonus[u] += 0.05*m.topical[u] + 0.001*float64(min(len(m.hits[u]), 10)) + 0.001/float64(1+abs(len(m.units[u].tokens)-len(m.tokens)))
		if slices.Contains(m.claim.Cited, m.units[u].passage) {
			bonus[u] += 0.06
		}
	}
	for covered := 0.0; len(m.chosen) < 4; covered = m.cover(m.chosen...) {
		best, most := -1, 0.0
		for u := range m.units {
			if len(m.hits[u]) == 0 && len(m.hits[m.about(u)]) == 0 {
				continue
			}
			gain := m.cover(append(m.chosen, u)...) - covered
			if gain < 1e-9 {
				continue
			}
			if len(m.chosen) > 0 && m.about(u) == m.about(m.chosen[0]) {
				gain += 0.06 / float64(abs(u-m.chosen[0]))
			}
			if gain += bonus[u]; gain > most {
				best, most = u, gain
			}
		}
		if best < 0 {
			return
		}
		m.chosen = append(m.chosen, best)
	}
}

func abs(n int) int { return max(n, -n) }

// pairs returns the neighbouring terms of the claim.
func (m *match) pairs() map[[2]string]bool {
	pairs := map[[2]string]bool{}
	eachPair(m.tokens, func(pair [2]string) { pairs[pair] = true })
	return pairs
}

func eachPair(tokens []token, fn func([2]string)) {
	last := ""
	for i := range tokens {
		if t := &tokens[i]; !t.stop {
			if last != "" {
				fn([2]string{last, t.key})
			}
			last = t.key
		}
	}
}

// phrasing returns the share of the claim's pairs that the units have.
func (m *match) phrasing(pairs map[[2]string]bool, units ...int) float64 {
	var seen [][2]string
	for _, u := range units {
		eachPair(m.units[u].tokens, func(pair [2]string) {
			if pairs[pair] && !slices.Contains(seen, pair) {
				seen = append(seen, pair)
			}
		})
	}
	if len(pairs) == 0 {
		return m.cover(units...)
	}
	return float64(len(seen)) / float64(len(pairs))
}

// foreign reports whether the claim is in another language than the evidence it
// most likely rests on, so that missing words prove nothing.
func (m *match) foreign() bool {
	differs := func(p int) bool {
		l := m.passages[p].language
		return l != m.language && m.language != 0 && (l != 0 || m.language >= 100)
	}
	n := 0
	for p := range m.passages {
		if differs(p) {
			n++
		}
	}
	return n > 0 && (2*n >= len(m.passages) || slices.ContainsFunc(m.claim.Cited, differs) || len(m.chosen) > 0 && differs(m.units[m.chosen[0]].passage))
}
