package cite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// The size of a brief: about a screenful.
const (
	briefQuotes = 5
	sureQuotes  = 2 // those after these must have much of the question in them
	briefChars  = 1800
	quoteChars  = 400 // a longer passage is cut to its best part
)

// Brief returns the best passages as exact quotations, best first: the answer
// when there is no model to write one.
func (d *Dossier) Brief() Answer {
	var sentences []Sentence
	var quoted []string
	asked := slices.Compact(slices.Sorted(slices.Values(text.Terms(d.question))))
	size, most := 0, 0
	shapes := map[*extract.Document]*shape{}
	for i, p := range d.passages {
		if shapes[p.Doc] == nil {
			shapes[p.Doc] = shapeOf(p.Doc)
		}
		words, best := shapes[p.Doc].excerpt(p, asked)
		has := text.Terms(p.Heading + "\n" + words)
		bears := len(among(asked, has))
		most = max(most, bears)
		if slices.ContainsFunc(quoted, func(q string) bool { return strings.Contains(q, best) }) || words == "" ||
			len(quoted) > 0 && bears == 0 && (len(has) < 3 || strings.Contains(best, cellBreak)) || // a scrap, such as a dateline, or a stray table
			bears == 0 && most > 0 && most == len(asked) || // an earlier one has the whole question
			len(quoted) >= sureQuotes && most > 1 && 2*bears <= most {
			continue
		}
		lead := "> "
		if size += utf8.RuneCountInString(words); len(quoted) > 0 {
			if len(quoted) == briefQuotes || size > briefChars {
				break
			}
			lead = "\n\n> "
		}
		quoted = append(quoted, words)
		md, tail := shapes[p.Doc].markdown(words)
		sentences = append(sentences, Sentence{
			Text: words, Verdict: Supported, Score: 1, Evidence: []int{i + 1}, Quote: best,
			Lead: lead, Markdown: strings.ReplaceAll(md, "\n", "\n> "), Tail: tail,
		})
	}
	return d.answer(sentences)
}

// among returns those of terms that others has too.
func among(terms, others []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(others, term) })
}
