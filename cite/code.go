package cite

import (
	"strings"

	"github.com/forage/forage/internal/text/markdown"
)

type fence struct {
	markdown.Fence
	lines []string
}

// endFence checks a code block. It is supported if one passage has all its lines, and else the model's own.
func (d *Draft) endFence() {
	f := d.fence
	if d.fence = nil; f == nil {
		return
	}
	code := strings.Trim(strings.Join(f.lines, "\n"), "\n")
	if strings.TrimSpace(code) == "" {
		return
	}
	if d.open(&block{kind: fenceBlock}); d.repeated(code) {
		return
	}
	s := Sentence{Text: code, Verdict: Own, Evidence: []int{}, Markdown: markdown.CodeBlock(code, f.Language) + "\n"}
	for _, e := range d.dossier.evidence {
		if quote, ok := findLines(e.Text, code); ok {
			s.Verdict, s.Score, s.Evidence, s.Quote = Supported, 1, []int{e.ID}, quote
			break
		}
	}
	d.keep(&item{Sentence: s, block: d.block})
}

// findLines returns the part of a passage that has the lines of code, in their
// order and however they are indented.
func findLines(passage, code string) (string, bool) {
	start, end := -1, 0
	for line := range strings.SplitSeq(code, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		for {
			i := strings.Index(passage[end:], words[0])
			if i < 0 {
				return "", false
			}
			at := end + i
			if n, ok := matchWords(passage[at:], words); ok {
				if end = at + n; start < 0 {
					start = at
				}
				break
			}
			end = at + 1
		}
	}
	return passage[max(start, 0):end], start >= 0
}

// matchWords returns the length of the start of s that is words, white space aside.
func matchWords(s string, words []string) (int, bool) {
	rest := s
	for _, word := range words {
		var ok bool
		if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \t"), word); !ok {
			return 0, false
		}
	}
	return len(s) - len(rest), rest == "" || !isWord(rune(rest[0]))
}
