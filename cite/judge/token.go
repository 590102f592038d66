package judge

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

// token is a word or a figure.
type token struct {
	*word
	figure *figure // nil for a word
	span   text.Span
	name   bool // it has a capital where an ordinary word has none
}

// word is what is known of a word, whatever its place.
type word struct {
	spelling, folded string
	stem             string
	key              string // what it is indexed by: the start of its stem, which related words share
	stop             bool
}

// keyLength is how many letters related words share, as "Postgres" and "PostgreSQL" do.
const keyLength = 5

var recentWords text.WordCache[word]

func lookUp(spelling string) *word {
	return recentWords.Get(spelling, func(spelling string) word {
		stem := text.Stem(spelling)
		letters := []rune(stem)
		return word{spelling, text.Fold(spelling), stem, string(letters[:min(len(letters), keyLength)]), text.IsStop(spelling)}
	})
}

// tokenize returns the words and figures of s in order.
func tokenize(s string, l language) []token {
	tokens := make([]token, 0, len(s)/5)
	words := func(start, end int) {
		for span := range text.Words(s[start:end]) {
			span = text.Span{Start: start + span.Start, End: start + span.End}
			t := token{word: lookUp(span.Of(s)), span: span}
			r, size := utf8.DecodeRuneInString(t.spelling)
			t.name = !t.stop && len(t.spelling) > size &&
				(strings.ContainsFunc(t.spelling[size:], unicode.IsUpper) || unicode.IsUpper(r) && l != "de" && !opensSentence(s[:span.Start]))
			tokens = append(tokens, t)
		}
	}
	end := 0
	for _, f := range readFigures(s, l) {
		words(end, f.span.Start)
		key := f.key()
		tokens, end = append(tokens, token{word: &word{spelling: f.span.Of(s), folded: key, stem: key, key: key, stop: f.trivial()}, figure: f, span: f.span}), f.span.End
	}
	words(end, len(s))
	return tokens
}

// tokenCache keeps the tokens of recent texts. Each claim of an answer is laid against much the same sentences.
type tokenCache struct {
	mu     sync.Mutex
	tokens map[textIn][]token
	bytes  int // of the texts
}

type textIn struct {
	text     string
	language language
}

const maxCachedText = 64 << 10 // bytes; their tokens take about ten times as much

func (c *tokenCache) tokenize(s string, l language) []token {
	c.mu.Lock()
	tokens, known := c.tokens[textIn{s, l}]
	c.mu.Unlock()
	if known {
		return tokens
	}
	tokens = slices.Clip(tokenize(s, l))

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(s); c.tokens == nil || c.bytes > maxCachedText {
		c.tokens, c.bytes = map[textIn][]token{}, len(s)
	}
	c.tokens[textIn{s, l}] = tokens
	return tokens
}

// opensSentence reports whether the word after before has a capital whatever it is.
func opensSentence(before string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, ` "'“‘(¿¡`))
	return r == utf8.RuneError || strings.ContainsRune(".!?:|•–—\n", r)
}

// stems returns the set of the stems of s that are not stop words.
func stems(s string) map[string]bool {
	set := map[string]bool{}
	for _, t := range tokenize(s, "") {
		if !t.stop {
			set[t.stem] = true
		}
	}
	return set
}
