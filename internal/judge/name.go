package judge

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

// findAcronyms matches "WHO" with "World Health Organization", either way round.
func (m *match) findAcronyms() {
	lacking := false
	for _, t := range m.terms {
		lacking = lacking || t.capital && t.found == 0
	}
	if !lacking {
		return
	}
	short, firsts := map[string][]int{}, ""
	for i, t := range m.terms {
		if letters := acronym(t.token); t.found == 0 && letters != "" {
			short[letters], firsts = append(short[letters], i), firsts+letters[:1]
		}
	}
	long := map[string][]token{}
	eachInitials(m.tokens, func(letters string, run []token) { long[letters] = run })
	m.each(func(at int, u *unit) {
		for j := 0; j < len(u.tokens) && len(short) > 0; j++ {
			if word := u.tokens[j].folded; word != "" && strings.IndexByte(firsts, word[0]) >= 0 {
				leadingInitials(u.tokens[j:], func(letters string, _ []token) {
					for _, i := range short[letters] {
						m.add(at, i, 1)
					}
				})
			}
		}
		for j, mark := range u.marks {
			if mark < capitals {
				continue
			}
			for _, t := range long[acronym(&u.tokens[j])] {
				if i, ok := m.index[t.key]; ok {
					m.add(at, i, 1)
				}
			}
		}
	})
}

// acronym returns the letters of a word in capitals, in lower case.
func acronym(t *token) string {
	if !t.capital {
		return ""
	}
	if t.key == "usa" {
		return "us"
	}
	word := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(t.word, "s"), "'"), "’")
	if len(word) < 2 || len(word) > 8 || strings.ContainsFunc(word, unicode.IsLower) {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(word, ".", ""))
}

// eachInitials calls fn with the initials of each run of two to five words.
func eachInitials(tokens []token, fn func(letters string, run []token)) {
	for i := range tokens {
		leadingInitials(tokens[i:], fn)
	}
}

// leadingInitials is eachInitials for the runs that start at the first token.
func leadingInitials(tokens []token, fn func(letters string, run []token)) {
	var letters []byte
	for j := 0; j < min(7, len(tokens)) && len(letters) < 5 && (j == 0 || !tokens[j].parted); j++ {
		if t := &tokens[j]; !t.stop && t.figure == nil && t.folded != "" && (t.capital || !tokens[0].capital) {
			if letters = append(letters, t.folded[0]); len(letters) > 2 || len(letters) == 2 && t.capital && tokens[0].capital {
				fn(string(letters), tokens[:j+1])
			}
		} else if j == 0 || !t.stop {
			break
		}
	}
}

// label returns the length of a label, such as "Running Costs:", that opens the claim.
func (m *match) label() int {
	if i := strings.Index(m.claim.Text, ": "); i > 0 && strings.Count(m.claim.Text[:i], " ") < 4 {
		return i
	}
	return 0
}

// weigh finds the names among the terms, and sets the weights.
func (m *match) weigh() {
	label := m.label() // it has capitals of its own
	for i := range m.tokens {
		t := &m.tokens[i]
		at, ok := m.index[t.key]
		if !ok || t.figure != nil || t.stop {
			continue
		}
		e := &m.terms[at]
		_, size := utf8.DecodeRuneInString(t.word)
		switch mixed := strings.ContainsFunc(t.word[size:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }); {
		case mixed:
			e.name = true
		case !t.capital || len(t.word) == 1:
		case int(t.start) < label || m.language == german+1:
			e.name = e.name || e.proper && !e.lower && m.language != german+1
			e.maybe = e.maybe || e.found == 0 && !ordinary(t)
		case !t.opens, e.proper && !e.lower, !e.lower && !ordinary(t) && i+1 < len(m.tokens) && m.tokens[i+1].capital && !m.tokens[i+1].parted && !m.tokens[i+1].stop:
			e.name = true
		default:
			e.maybe = !e.lower && !ordinary(t)
		}
	}
	for i := range m.terms {
		t := &m.terms[i]
		switch r, _ := utf8.DecodeRuneInString(t.word); {
		case t.figure != nil && !t.figure.spelt, t.name:
			t.weight = 1.3
		case t.light:
			t.weight = 0.4
		case text.Unspaced(r): // pairs overlap, and half of them straddle two words
			t.weight = 0.3 + 0.4*t.found
		default:
			t.weight = 1
		}
		if t.asked && t.found == 0 {
			t.weight /= 2 // restating the question is no fault, and no support
		}
		m.total += t.weight
	}
}

// ordinary reports whether a word that opens a sentence looks like no name.
func ordinary(t *token) bool {
	return isCaptionWord(t) || t.denial || t.unit != "" || vocabulary().polar[t.key] || len(t.folded) > 4 && slices.ContainsFunc(
		[]string{"ly", "ing", "ed", "ion", "ment", "ous", "ive", "ful", "ity", "al", "ic", "ers", "ts", "ions", "ies", "ors", "ance", "ence", "ness", "able"},
		func(suffix string) bool { return strings.HasSuffix(t.folded, suffix) })
}
