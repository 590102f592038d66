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
func (d *Dossier) Brief() Answer { return d.answer(d.quotations()) }

func (d *Dossier) chooseQuotations() []Sentence {
	var sentences []Sentence
	var quoted []string
	asked := d.asked()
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
		s := shapes[p.Doc].quotation(i, words, best)
		s.Lead = lead
		sentences = append(sentences, s)
	}
	return sentences
}

// quotation returns an excerpt of passage i as a sentence of an answer.
func (s *shape) quotation(i int, words, best string) Sentence {
	md, tail := s.markdown(words)
	return Sentence{
		Text: words, Verdict: Supported, Score: 1, Evidence: []int{i + 1}, Quote: best, Quoted: true,
		Markdown: strings.ReplaceAll(md, "\n", "\n> "), Tail: tail,
	}
}

// asked returns the distinct terms of the question.
func (d *Dossier) asked() []string {
	return slices.Compact(slices.Sorted(slices.Values(text.Terms(d.question))))
}

// among returns those of terms that others has too.
func among(terms, others []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(others, term) })
}
