package main

import (
	"strings"
	"unicode"
)

// window returns the run of size words in page that has the most of wanted. Each
// distinct word counts by its length, which keeps "the" and "of" from deciding.
// Where neighbouring runs tie it takes the middle one, to have context on both sides.
func window(page, wanted string, size int) string {
	bare := func(word string) string {
		return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }))
	}
	inside := map[string]int{}
	for word := range strings.FieldsSeq(wanted) {
		inside[bare(word)] = 0
	}
	words := strings.Fields(page)
	size = min(size, len(words))
	score, best, first, last := 0, -1, 0, 0
	move := func(word string, by int) {
		word = bare(word)
		if n, ok := inside[word]; ok {
			if inside[word] += by; n == 0 || n+by == 0 {
				score += by * len(word)
			}
		}
	}
	for end, word := range words {
		start := end + 1 - size
		if move(word, 1); start > 0 {
			move(words[start-1], -1)
		}
		switch {
		case start < 0:
		case score > best:
			best, first, last = score, start, start
		case score == best && last == start-1 && best > 0:
			last = start
		}
	}
	start := (first + last) / 2
	return strings.Join(words[start:start+size], " ")
}
