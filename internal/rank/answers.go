package rank

import (
	"math"
	"slices"
)

// The signs that a corpus answers a question.
const (
	English = iota // each kind of question has a bias of its own, since other languages match less exactly
	OtherLanguage
	sUnit
	sWindow
	sWide
	sCount
	sFound
	sNames
	sTitle
	sOpening
	sPhrase
	sLength
	sAgree
	sMissing
	signs
)

// SignNames names the signs, in order.
var SignNames = [signs]string{"English", "other language", "unit", "window", "wide", "count", "found", "names", "title", "opening", "phrase", "length", "agree", "missing"}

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
	s := Signs{English: one(r.english), OtherLanguage: one(!r.english)}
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
		first, _ := r.Range(r.Units[i].Doc)
		s[sOpening] = max(s[sOpening], r.cover(r.near(first, 0, 2)|r.labels(first)))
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
	if answers, plain := r.Plainly(); plain {
		return answers
	}
	s := r.Signs()
	return s.Dot(&Trained.Answers) >= 0
}

// Plainly judges the cases that need no model, chiefly short and open
// questions, of which the training data has few.
func (r *Ranking) Plainly() (answers, plain bool) {
	const short = 5
	rare := r.rare()
	if r.found != 0 && len(r.identifiers) > 0 && r.spellsOut() {
		return true, true
	}
	if r.found == 0 || len(r.keywords) > short {
		return false, r.found == 0
	}
	if r.english && rare != 0 && rare&r.found == 0 {
		return false, true // its subject is never mentioned
	}
	open := r.wants == anything || r.wants == aDefinition || r.wants == anExample
	answers = slices.ContainsFunc(Top(r.Scores, 10), func(i int) bool {
		around := r.near(i, 4, 4) | r.labels(i)
		return around.count() == len(r.keywords) && (open || len(r.keywords) <= 2) ||
			r.Features[i][fClass] > 0 && (r.unit[i]|r.sought).count() == len(r.keywords) || // "Norway" stands for "which country"
			open && rare != 0 && rare&^around == 0 && rare&(r.exact[i]|r.labels(i)) != 0 || // what there is on its subject answers an open question
			(open || r.Features[i][fKind] > 0) && r.nearlyHolds(i)
	})
	return answers, answers
}

// spellsOut reports whether one of the best units has the question's identifiers, amid most of its words.
func (r *Ranking) spellsOut() bool {
	return slices.ContainsFunc(Top(r.Scores, 3), func(i int) bool {
		around := r.near(i, 4, 4) | r.labels(i)
		return r.spelt(r.Sections[r.Units[i].Section].Heading+"\n"+r.Text(i)) > 0.99 && 2*around.count() > len(r.keywords)
	})
}

// nearlyHolds reports whether unit i is on the question's subject, and lacks no
// more of it than the "large" of "how large", or one everyday word: "crash" in
// "What if a worker crashes?". For that, the subject must be in a title or heading.
func (r *Ranking) nearlyHolds(i int) bool {
	var subject, lacking mask
	here := r.near(i, 1, 1) | r.labels(i)
	for k, keyword := range r.keywords {
		switch {
		case keyword.measure:
		case here&(1<<k) == 0 && (keyword.subject || !keyword.common):
			return false
		case here&(1<<k) == 0:
			lacking |= 1 << k
		case keyword.subject:
			subject |= 1 << k
		}
	}
	return subject != 0 && (lacking == 0 && subject&r.unit[i] != 0 || lacking.count() <= 1 && subject&r.labels(i) != 0)
}
