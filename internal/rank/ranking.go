package rank

import "math"

// Model holds the weights of the two passes, and of the judgement whether the corpus answers.
type Model struct {
	First, Second Vector
	Answers       Signs
}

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
	priors := m.priors()
	for i := range r.Scores {
		r.Scores[i] = r.Features[i].Dot(&Trained.First) + priors[i]
	}
	m.secondPass(r.Features, r.Scores)
	for i := range r.Scores {
		v := &r.Features[i]
		r.Scores[i] = v.Dot(&Trained.Second) + priors[i]
		if m.found == 0 || v[fWide] == 0 && v[fHop] < 0.2 && v[fHopTitle] < 0.2 && v[fHopPair] < 0.2 {
			r.Scores[i] = math.Inf(-1)
		}
	}
	return r
}

// Narrow reports whether the question asks for one fact.
func (r *Ranking) Narrow() bool { return r.narrow }

// Settles reports whether unit i leaves little doubt: the question asks for one fact
// in many words, the unit has most of them and the kind of answer wanted, and no other comes close.
func (r *Ranking) Settles(i int) bool {
	const many, most, nearly = 6, 0.5, 0.7
	v, cover := &r.Features[i], r.cover(r.unit[i])
	if !r.narrow || r.unit[i].count() < many || cover < most || v[fKind]+v[fNames]+v[fClass] == 0 {
		return false
	}
	for j, other := range r.unit {
		if j != i && r.cover(other) > nearly*cover {
			return false
		}
	}
	return true
}

// Hopped reports whether the best units lead to the document of unit i.
func (r *Ranking) Hopped(i int) bool {
	return max(r.Features[i][fHopTitle], r.Features[i][fHopPair]) >= 0.3
}

// Asked reports whether term t is in the question.
func (r *Ranking) Asked(t int32) bool { return r.ofTerm[t] != 0 }

// Holds reports whether unit i is evidence on r as a side of the main
// question: it has a word that the side adds, and stands among most of the rest.
func (r *Ranking) Holds(i int, main *Ranking) bool {
	added := mask(1)<<len(r.keywords) - 1
	for k, keyword := range r.keywords {
		for _, shared := range main.keywords {
			if keyword.Stem == shared.Stem {
				added &^= 1 << k
			}
		}
	}
	own, around := r.unit[i]|r.heading[r.Units[i].Section], r.near(i, 2, 2)|r.labels(i)
	if added != 0 && (own&added == 0 || 2*(around&added).count() < added.count() && 2*r.cover(around&added) < r.cover(added)) {
		return false
	}
	return own != 0 && 2*around.count() >= len(r.keywords) && around.count() >= min(2, len(r.keywords))
}
