package rank

import "math"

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
	sPeak
	signs
)

// SignNames names the signs, in order.
var SignNames = [signs]string{"bias", "unit", "window", "wide", "count", "found", "names", "title", "phrase", "length", "agree", "peak"}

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
		if place == 0 {
			s[sPeak] = v.Dot(&Trained.Second) / 10
		}
	}
	return s
}

// Answers reports whether the corpus seems to answer the question.
func (r *Ranking) Answers() bool {
	if r.found == 0 {
		return false
	}
	s := r.Signs()
	return s.Dot(&Trained.Answers) >= 0
}
