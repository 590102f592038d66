package cite

import (
	"slices"
	"strings"

	"github.com/forage/forage/cite/judge"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// A model often repeats its prompt: the question, or the label of a source.

// isQuestion reports whether words only ask the user's question again.
func (d *Dossier) isQuestion(words string) bool {
	return (strings.HasSuffix(words, "?") || strings.HasSuffix(words, "？")) && judge.Plain(words, d.question)
}

// isTitle reports whether words only repeat the title or the date of a source. A short one may be the answer.
func (d *Dossier) isTitle(words string) bool {
	words = strings.Trim(words, `."“” `)
	if slices.ContainsFunc(d.docs, func(doc *extract.Document) bool { return words == "("+published(doc)+")" }) {
		return true
	}
	return strings.Count(words, " ") >= 3 && !d.holds(words+".") && slices.ContainsFunc(d.docs, func(doc *extract.Document) bool {
		return words == label(doc) || strings.EqualFold(words, strings.Trim(text.Line(doc.Title), `."“” `))
	})
}

// citesStatement reports whether a line gives a source's number and then what that source says, not its title or address.
func (d *Dossier) citesStatement(line string) bool {
	const fewestWords = 8
	rest := strings.TrimSpace(strings.TrimPrefix(line, labelPattern().FindString(line)))
	_, named := d.cutLabel(line)
	return labelPattern().MatchString(line) && !named && !strings.Contains(rest, "://") && endsSentence(rest) &&
		len(strings.Fields(rest)) >= fewestWords && !d.isTitle(rest)
}

// cutLabel returns a line without the label of a source that it repeats.
func (d *Dossier) cutLabel(line string) (string, bool) {
	marker := labelPattern().FindString(line)
	if marker == "" {
		return line, false
	}
	rest := strings.TrimSpace(line[len(marker):])
	for _, p := range d.passages {
		for _, name := range []string{label(p.Doc), text.Line(p.Doc.Title), published(p.Doc)} {
			after, ok := strings.CutPrefix(strings.TrimLeft(rest, `*"`), name)
			after = strings.TrimLeft(after, `*"`)
			if ok && name != "" && (after == "" || after == "." || strings.HasSuffix(name, ")") || strings.HasPrefix(after, ":") || strings.HasPrefix(after, " - ")) {
				return marker[strings.IndexByte(marker, '['):strings.IndexByte(marker, ']')+1] + strings.TrimLeft(after, ":.- "), true
			}
		}
	}
	return line, false
}
