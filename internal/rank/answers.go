package rank

import (
	"math"
	"slices"
)

// The signs that a corpus answers a question.
const (
	sBias = iota
	sUnit
	sWindow
	sWide
	sCount
	sFound
	sNames
	sTitle
	sPhrase
	sLength
	sAgree
	sMissing
	signs
)

// SignNames names the signs, in order.
var SignNames = [signs]string{"bias", "unit", "window", "wide", "count", "found", "names", "title", "phrase", "length", "agree", "missing"}

// Signs holds a value or a weight for each sign.
type Signs [signs]float64

// Dot returns the sum of the products of s and w.
func (s *Signs) Dot(w *Signs) (sum float64) {
	for f := range s {
		sum += s[f] * w[f]
	}
	return sum
}

// Signs measures how well the best units match the question.
func (r *Ranking) Signs() Signs {
	s := Signs{sBias: 1}
	n := float64(len(r.keywords))
	var names mask
	for k, keyword := range r.keywords {
		if keyword.name || keyword.figure {
			names |= 1 << k
		}
	}
	s[sFound], s[sLength] = float64(r.found.count())/n, math.Log(n)
	s[sMissing] = float64((r.rare() &^ r.found).count()) / n * one(r.english)
	for place, i := range Top(r.Scores, 10) {
		labels, v := r.labels(i), &r.Features[i]
		wide := r.near(i, 4, 4) | labels
		s[sUnit] = max(s[sUnit], r.cover(r.unit[i]))
		s[sWindow] = max(s[sWindow], r.cover(r.near(i, 1, 1)|labels))
		s[sWide] = max(s[sWide], r.cover(wide))
		s[sCount] = max(s[sCount], float64(wide.count())/n)
		s[sNames] = max(s[sNames], float64((wide&names).count()+1)/float64(names.count()+1))
		s[sTitle] = max(s[sTitle], r.cover(labels))
		s[sPhrase] = max(s[sPhrase], v[fPhrase])
		if place < 3 {
			s[sAgree] += v[fHop] / 3
		}
	}
	return s
}

// rare returns the keywords that are not everyday words: what the question is really about.
func (m *match) rare() (rare mask) {
	for k, keyword := range m.keywords {
		if !keyword.common && !keyword.figure {
			rare |= 1 << k
		}
	}
	return rare
}

// Answers reports whether the corpus seems to answer the question.
func (r *Ranking) Answers() bool {
	const short = 5
	rare := r.rare()
	if r.found == 0 || r.english && rare != 0 && rare&r.found == 0 && len(r.keywords) <= short {
		return false // its subject is never mentioned
	}
	s := r.Signs()
	open := r.wants == anything || r.wants == aDefinition || r.wants == anExample
	if s[sCount] == 1 {
		return true
	}
	onSubject := func(i int) bool { return rare&^(r.near(i, 4, 4)|r.labels(i)) == 0 }
	if open && rare != 0 && len(r.keywords) <= short && slices.ContainsFunc(Top(r.Scores, 10), onSubject) {
		return true // a short, open question is answered by what there is on its subject
	}
	return s.Dot(&Trained.Answers) >= 0
}
