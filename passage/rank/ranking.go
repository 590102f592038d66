package rank

import (
	"math"
	"slices"
)

// Model holds the weights of the two passes.
type Model struct{ First, Second Vector }

// Ranking is the units of a corpus scored against one question.
type Ranking struct {
	Scores   []float64 // the log-odds that each unit holds the answer, up to a constant; -Inf if it has no bearing
	Features []Vector
	*match
}

// Rank scores every unit against question. The corpus must hold a unit.
func (c *Corpus) Rank(question string) *Ranking {
	m := c.match(question)
	r := &Ranking{Scores: make([]float64, len(c.Units)), Features: m.firstPass(), match: m}
	priors := make([]float64, len(c.Units))
	for i := range r.Scores {
		priors[i] = m.prior(i)
		r.Scores[i] = r.Features[i].dot(&Trained.First) + priors[i]
	}
	m.secondPass(r.Features, r.Scores)
	for i := range r.Scores {
		v := &r.Features[i]
		r.Scores[i] = v.dot(&Trained.Second) + priors[i]
		if m.found == 0 || v[fWide] == 0 && v[fHop] < 0.2 && v[fHopTitle] < 0.2 && v[fHopPair] < 0.2 {
			r.Scores[i] = math.Inf(-1)
		}
	}
	return r
}

// Coverage is the largest share of the question, by the weight of its words, that
// one of the best units has around it and in its headings.
func (r *Ranking) Coverage() (share float64) {
	for _, i := range Top(r.Scores, 10) {
		share = max(share, r.cover(r.near(i, 4, 4)|r.labels(i)))
	}
	return share
}

// relevantCoverage is the [Ranking.Coverage] under which the words that a corpus shares with a question are chance.
const relevantCoverage = 0.25

// Relevant reports whether anything in the corpus bears on the question. A question that has
// uncommon words needs one of them, or most of its everyday ones. In another language than
// English, words match less exactly and may be all that a translation would keep, so any will do.
func (r *Ranking) Relevant() bool {
	var uncommon, names mask
	for k, keyword := range r.keywords {
		uncommon |= mask(indicator(!keyword.common && !keyword.figure)) << k
		names |= mask(indicator(keyword.name)) << k
	}
	switch {
	case r.found == 0:
		return false
	case r.keywords[0].inflected, r.found&r.identifiers != 0:
		return true
	case r.found.count() == 1 && len(r.keywords) > 3 && names != 0 && names&r.found == 0:
		return false
	case uncommon != 0 && uncommon&r.found == 0:
		return r.Coverage() >= 0.6 && r.found.count() > 2
	}
	return r.Coverage() >= relevantCoverage
}

// closeCoverage is the [Ranking.Coverage] from which a corpus may well hold the answer.
const closeCoverage = 0.55

// Close reports whether the corpus has most of the question's words, and most of their weight in one place.
func (r *Ranking) Close() bool {
	return r.Relevant() && 2*r.found.count() > len(r.keywords) && r.Coverage() >= closeCoverage
}

// Hop is how surely, from 0 to 1, unit i is a second step to the answer: the best units lead to its document.
func (r *Ranking) Hop(i int) float64 {
	v := &r.Features[i]
	return min(1, max(v[fHopTitle], v[fHopLead]))
}

// Asked reports whether term t is in the question.
func (r *Ranking) Asked(t int32) bool { return r.ofTerm[t] != 0 }

// Holds reports whether unit i is evidence for r, a sub-query of the main question:
// it has a word that the sub-query adds, and most of its other words are near by.
func (r *Ranking) Holds(i int, main *Ranking) bool {
	var added mask
	for k, keyword := range r.keywords {
		if !slices.ContainsFunc(main.keywords, func(shared Keyword) bool { return shared.Stem == keyword.Stem }) {
			added |= 1 << k
		}
	}
	own, around := r.unit[i]|r.heading[r.Units[i].Section], r.near(i, 2, 2)|r.labels(i)
	if added != 0 && (own&added == 0 || 2*(around&added).count() < added.count() && 2*r.cover(around&added) < r.cover(added)) {
		return false
	}
	return own != 0 && 2*around.count() >= len(r.keywords) && around.count() >= min(2, len(r.keywords))
}
