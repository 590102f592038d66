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
	name, figure bool
}

// Keywords returns the distinct content words of a question.
func Keywords(question string) []Keyword {
	var keywords []Keyword
	seen := map[string]bool{}
	cased := question != strings.ToUpper(question)
	for span := range text.Words(question) {
		spelling := span.Of(question)
		folded, stem := text.Fold(spelling), text.Stem(spelling)
		if !cased {
			spelling = folded
		}
		if !isStop(spelling) && !english().requests[folded] && !seen[stem] {
			seen[stem] = true
			keywords = append(keywords, Keyword{stem, span.Start > 0 && isUpper(spelling), isFigure(folded)})
		}
	}
	if extra := len(keywords) - maxKeywords; extra > 0 { // a long question asks at its start or its end
		keywords = slices.Delete(keywords, maxKeywords/2, maxKeywords/2+extra)
	}
	return keywords
}

// Akin reports whether two stems are probably forms of one word, as "ukrain"
// and "ukrainian" are. It stands in for stemming in languages that have no rules here.
func Akin(a, b string) bool {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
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
