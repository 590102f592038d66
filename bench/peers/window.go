package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/forage/forage/internal/text"
)

// window returns the run of size words in page that has the most of wanted. Each
// distinct word counts by its length, which keeps "the" and "of" from deciding.
// Where neighbouring runs tie it takes the middle one, to have context on both sides.
func window(page, wanted string, size int) string {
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

// premises returns what the judge reads of a page: the sentence, and the three in a
// row, that have the most of a claim. Given longer text, it rejects exact quotations.
func premises(page, claim string) (list []string) {
	wanted := map[string]bool{}
	for word := range strings.FieldsSeq(claim) {
		wanted[bare(word)] = true
	}
	spans := text.Sentences(page)
	for _, n := range []int{1, 3} {
		best, most := "", -1
		for i := range spans {
			run := strings.Fields(page[spans[i].Start:spans[min(i+n, len(spans))-1].End])
			score, seen := 0, map[string]bool{}
			for _, word := range run {
				if word = bare(word); wanted[word] && !seen[word] {
					score, seen[word] = score+len(word), true
				}
			}
			if score > most {
				best, most = strings.Join(run, " "), score
			}
		}
		list = append(list, best)
	}
	return slices.Compact(list)
}

func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }))
}
