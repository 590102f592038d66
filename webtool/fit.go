package webtool

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm"
)

const (
	maxTokens  = 4000 // of a result's text
	noteTokens = 60   // kept back for a closing line
	maxTitle   = 150  // characters
)

// budget is the room for some text. Characters are the caller's limit; tokens
// bind first in scripts that need more of them.
type budget struct{ chars, tokens int }

// room returns what is left for content in a result that also holds heads.
func (t *Toolset) room(heads ...string) budget {
	return budget{t.opts.PageChars, maxTokens - noteTokens - llm.Tokens(strings.Join(heads, "\n\n"))}
}

func (b budget) share(n int) budget { return budget{b.chars / n, b.tokens / n} }

func (b budget) less(s string) budget {
	return budget{b.chars - utf8.RuneCountInString(s), b.tokens - llm.Tokens(s)}
}

// fits returns how many characters from the start of s fit.
func (b budget) fits(s string) int {
	s = s[:offset(s, min(b.chars, 4*maxTokens))]
	return sort.Search(utf8.RuneCountInString(s), func(n int) bool { return llm.Tokens(s[:offset(s, n+1)]) > b.tokens })
}

// shorten returns s, or its start and an ellipsis.
func (b budget) shorten(s string) string { return text.Shorten(s, b.fits(s)) }

// cut returns the start of s that fits, and at least a character. It ends with
// a paragraph, a line or a word if one ends in its last quarter.
func (b budget) cut(s string) string {
	part := s[:offset(s, max(b.fits(s), 1))]
	if len(part) < len(s) {
		for _, end := range []string{"\n\n", "\n", " "} {
			if i := strings.LastIndex(part, end); i > len(part)*3/4 {
				return part[:i+len(end)]
			}
		}
	}
	return part
}

// offset returns where in s its nth character starts, or its length.
func offset(s string, n int) int {
	for i := range s {
		if n--; n < 0 {
			return i
		}
	}
	return len(s)
}

// shortError keeps an error that quotes a page or an argument to one short line.
type shortError struct{ error }

func (e shortError) Error() string { return text.Shorten(text.Line(e.error.Error()), 1000) }
func (e shortError) Unwrap() error { return e.error }
