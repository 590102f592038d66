package cite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/markdown"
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
	for i, p := range d.passages {
		words, best := excerpt(strings.TrimSpace(p.Text), strings.TrimSpace(p.Best))
		has, bears := text.Terms(p.Heading+"\n"+words), 0
		for _, term := range asked {
			if slices.Contains(has, term) {
				bears++
			}
		}
		most = max(most, bears)
		if slices.ContainsFunc(quoted, func(q string) bool { return strings.Contains(q, best) }) || words == "" ||
			len(quoted) > 0 && bears == 0 && len(has) < 3 || // a scrap, such as a dateline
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
		sentences = append(sentences, Sentence{
			Text: words, Verdict: Supported, Score: 1, Evidence: []int{i + 1}, Quote: best,
			Lead: lead, Markdown: strings.ReplaceAll(quotation(words, p.Doc), "\n", "\n> "),
		})
	}
	return d.answer(sentences)
}

// excerpt returns what to quote of a passage, and the best part of that. A long
// paragraph is cut to its best part, what its "It" refers to, and what follows as far as it fits.
func excerpt(whole, best string) (string, string) {
	start := strings.Index(whole, best)
	if best == "" || start < 0 {
		return whole, whole
	}
	if utf8.RuneCountInString(whole) <= quoteChars || strings.Contains(whole, " | ") || strings.Contains(whole, ":\n") {
		return whole, best
	}
	end, spans := start+len(best), text.Sentences(whole)
	for _, s := range slices.Backward(spans) {
		if s.Start < start && pronounPattern().MatchString(whole[start:]) {
			start = s.Start
		}
	}
	for _, s := range spans {
		if s.End > end && utf8.RuneCountInString(whole[start:s.End]) <= quoteChars {
			end = s.End
		}
	}
	return whole[start:end], best
}

// quotation returns words as Markdown, with the code and lists that they have in doc.
func quotation(words string, doc *extract.Document) string {
	kinds := map[string]extract.BlockKind{}
	for _, block := range doc.Blocks {
		if block.Kind == extract.Code || block.Kind == extract.Item {
			for line := range strings.SplitSeq(block.Text, "\n") {
				kinds[strings.TrimSpace(line)] = block.Kind
			}
		}
	}
	lines := slices.DeleteFunc(strings.Split(text.Clean(words), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	kind := func(i int) extract.BlockKind { return kinds[strings.TrimSpace(lines[i])] }
	var b strings.Builder
	for i := 0; i < len(lines); i++ {
		switch {
		case i == 0 || kind(i-1) == extract.Code:
		case kind(i) == extract.Paragraph && kind(i-1) == extract.Item:
			b.WriteString("\n\n")
		case kind(i) == extract.Paragraph:
			b.WriteString("  \n")
		default:
			b.WriteString("\n")
		}
		switch start := i; {
		case kind(i) == extract.Code:
			for i+1 < len(lines) && kind(i+1) == extract.Code {
				i++
			}
			b.WriteString(markdown.CodeBlock(strings.Join(lines[start:i+1], "\n"), "") + "\n")
		case kind(i) == extract.Item && len(lines) > 1:
			b.WriteString("- " + Escape(lines[i]))
		default:
			b.WriteString(Escape(lines[i]))
		}
	}
	return b.String()
}
