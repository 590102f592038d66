// Package text holds what every stage needs to know of human text: cleaning
// it, and finding its sentences, words and stems in any script.
package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Clean makes s safe for JSON and terminals: valid UTF-8, line feeds for all
// line ends, and no terminal styling, byte-order mark, bidirectional override or
// control character but tab and line feed.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
			return r
		case r == '\r', r == '\f', r == '\v', r == 0x85:
			return '\n'
		case unicode.IsControl(r), r == 0xfeff, r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
			return -1
		}
		return r
	}, strings.ReplaceAll(Unstyled(s), "\r\n", "\n"))
}

// escapeSequence matches colours and cursor moves, titles and links, and changes of character set.
var escapeSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[()][0AB])`)
})

// Unstyled returns s without what programs write to style a terminal: escape
// sequences, and the struck-over letters with which man pages make bold and underline.
func Unstyled(s string) string {
	if strings.IndexByte(s, 0x1b) >= 0 {
		s = escapeSequence().ReplaceAllString(s, "")
	}
	if strings.IndexByte(s, '\b') < 0 {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, "\b")
		if !found {
			return b.String() + s
		}
		under, size := utf8.DecodeLastRuneInString(before)
		if over, _ := utf8.DecodeRuneInString(after); under == '_' || under == over {
			before = before[:len(before)-size]
		}
		b.WriteString(before)
		s = after
	}
}

// Line returns s cleaned and on one line, with single spaces between words.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

// Shorten returns s if it has at most n characters, and else as much of its
// start as fits with an ellipsis, ending at a word where one ends near by.
func Shorten(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	if n < 1 {
		return ""
	}
	end := 0
	for range n - 1 {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	if i := strings.LastIndexAny(s[:end+1], " \n"); i > 0 && end-i < 30 {
		end = i
	}
	return strings.TrimSpace(s[:end]) + "…"
}
