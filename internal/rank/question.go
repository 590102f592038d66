package rank

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

// mask is a set of a question's keywords, a bit for each.
type mask uint64

const maxKeywords = 64

// Keyword is a word that a question asks about.
type Keyword struct {
	Stem         string
	opposites    []string // "immut" for "mutable"
	name, figure bool
	sought       bool // it follows "which" or "what"
	measure      bool // it follows "how": a figure stands in its place
	subject      bool // it is a name, or follows a word such as "the" or "does"
	common       bool // an everyday English word
}

// Keywords returns the distinct content words of a question.
func Keywords(question string) []Keyword {
	var keywords []Keyword
	seen := map[string]bool{}
	before := ""
	add := func(spelling string, inside bool) {
		folded, stem := text.Fold(spelling), text.Stem(spelling)
		if seen[stem] {
			return
		}
		seen[stem] = true
		k := Keyword{Stem: stem, name: inside && isUpper(spelling), figure: isFigure(folded)}
		k.sought = strings.EqualFold(before, "which") || strings.EqualFold(before, "what")
		k.measure = strings.EqualFold(before, "how")
		k.subject = k.name || english().beforeSubject[strings.ToLower(before)]
		k.common = english().common[stem] && !k.name
		if len(folded) >= 6 {
			k.opposites = text.Terms("un" + folded + " in" + folded + " im" + folded + " non" + folded)
		}
		keywords = append(keywords, k)
	}
	if question == strings.ToUpper(question) {
		question = strings.ToLower(question)
	}
	for span := range text.Words(question) {
		spelling := span.Of(question)
		if isConstruct(before, spelling) {
			add(before, false)
		}
		if !isStop(spelling) && spelling != "may" && !english().requests[text.Fold(spelling)] {
			add(spelling, span.Start > 0)
		}
		before = spelling
	}
	if extra := len(keywords) - maxKeywords; extra > 0 { // a long question asks at its start or its end
		keywords = slices.Delete(keywords, maxKeywords/2, maxKeywords/2+extra)
	}
	return keywords
}

// Matches reports whether stem is the keyword's, or close to it.
func (k *Keyword) Matches(stem string) bool {
	return stem == k.Stem || akin(stem, k.Stem) || slices.Contains(k.opposites, stem)
}

// respell returns the commonest term that a keyword may be a slip of the keyboard for.
func (c *Corpus) respell(k Keyword) (best int32, ok bool) {
	if k.common || k.figure || len(k.Stem) < 6 || k.Stem[0] >= utf8.RuneSelf {
		return 0, false
	}
	for t := range c.terms {
		if text.OneSlip(k.Stem, c.terms[t].stem) && (!ok || c.terms[t].units > c.terms[best].units) {
			best, ok = int32(t), true
		}
	}
	return best, ok
}

func sharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// akin reports whether two stems are probably forms of one word, as "ukrain"
// and "ukrainian" are. It stands in for stemming in languages that have no rules here.
func akin(a, b string) bool {
	n := sharedPrefix(a, b)
	if n < 4 || a[0] <= '9' {
		return false
	}
	shared, la, lb := utf8.RuneCountInString(strings.ToValidUTF8(a[:n], "")), utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	r, _ := utf8.DecodeRuneInString(a)
	return !text.Unspaced(r) && (shared >= 5 && min(la, lb)-shared <= shared/4 || shared == 4 && min(la, lb) == 4 && max(la, lb) <= 6)
}

// Foreign reports whether question seems to be in another language than the
// corpus: hardly any of its common words occur there.
func (c *Corpus) Foreign(question string) bool {
	known, all := 0, 0
	for span := range text.Words(question) {
		spelling := span.Of(question)
		if span.Start > 0 && isUpper(spelling) || isFigure(spelling) {
			continue
		}
		all++
		_, spelled := c.byWord[strings.ToLower(spelling)]
		if _, stemmed := c.byStem[text.Stem(spelling)]; spelled || stemmed {
			known++
		}
	}
	return 5*known <= 2*all
}
