package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes in a string.
type Span struct{ Start, End int }

// Of returns the part of s that the span covers.
func (p Span) Of(s string) string { return s[p.Start:p.End] }

// Sentences returns the sentences of s in order. Together they hold all of s
// but the white space around them. A line break ends a sentence unless the
// text looks hard-wrapped there, and footnote marks such as "[1]" after a full
// stop stay with the sentence before them.
func Sentences(s string) []Span {
	var spans []Span
	start, line := skipSpace(s, 0), 0
	for i := start; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf && c != '.' && c != '!' && c != '?' && c != '\n' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		next, ends := i+size, false
		switch r {
		case '\n':
			ends = !wrapped(s[line:i], s[next:])
			line = next
		case '.', '!', '?', '…':
			next = skipClosers(s, next)
			ends = stops(s[start:i], r, s[next:])
		case '。', '！', '？', '｡', '؟', '۔', '।', '॥', '።', '။', '។', '։':
			next, ends = skipClosers(s, next), true
		default: // Thai and Lao have no full stop: a space parts sentences, but also names and figures.
			ends = isThai(r) && i-start > minThai && strings.HasPrefix(s[next:], " ") && isThai(first(s[next+1:]))
		}
		i = next
		if ends {
			spans = appendTrimmed(spans, s, start, i)
			start = skipSpace(s, i)
			if n := strings.LastIndexByte(s[i:start], '\n'); n >= 0 {
				line = i + n + 1
			}
			i = start
		}
	}
	return appendTrimmed(spans, s, start, len(s))
}

const minThai = 3 * 60 // bytes in the shortest run of Thai that is taken for a sentence

func isThai(r rune) bool { return r >= 0x0e00 && r <= 0x0eff }

func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func skipSpace(s string, i int) int {
	return len(s) - len(strings.TrimLeftFunc(s[i:], unicode.IsSpace))
}

func appendTrimmed(spans []Span, s string, start, end int) []Span {
	if n := len(strings.TrimRightFunc(s[start:end], unicode.IsSpace)); n > 0 {
		return append(spans, Span{start, start + n})
	}
	return spans
}

// skipClosers passes over what clings to a sentence's end: more stops, closing
// quotes and brackets, emphasis and footnote marks.
func skipClosers(s string, i int) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !strings.ContainsRune(`.!?。！？"')]*_”’»」』）`, r) {
			if size = footnote(s[i:]); size == 0 {
				break
			}
		}
		i += size
	}
	return i
}

// footnote returns the length of a mark such as "[3]" or " [1, 2]" at the start of s, or 0.
func footnote(s string) int {
	inner, ok := strings.CutPrefix(strings.TrimPrefix(s, " "), "[")
	if !ok {
		return 0
	}
	rest := strings.TrimLeft(inner, "0123456789,-–^ ")
	if len(rest) == len(inner) || !strings.HasPrefix(rest, "]") {
		return 0
	}
	return len(s) - len(rest) + 1
}

// wrapped reports whether the break between line and rest falls inside a sentence.
func wrapped(line, rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	if rest == "" || rest[0] == '\n' || rest[0] == '\r' || startsItem(rest) {
		return false
	}
	line = strings.TrimSpace(line)
	if unicode.IsLower(first(rest)) || strings.HasSuffix(line, ",") {
		return true
	}
	n := utf8.RuneCountInString(line)
	return n >= 50 && n <= 130 && line[0] != '#' && !strings.HasSuffix(line, ":") || IsStop(line[strings.LastIndexByte(line, ' ')+1:])
}

// startsItem reports whether s opens with the mark of a list item, heading or table row.
func startsItem(s string) bool {
	if rest := strings.TrimLeft(s, "0123456789"); len(rest) < len(s) {
		return len(s)-len(rest) <= 2 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
	}
	rest := strings.TrimLeft(s, "-*+•#|")
	return len(rest) < len(s) && strings.HasPrefix(rest, " ")
}

// stops reports whether mark, between before and after, ends a sentence.
func stops(before string, mark rune, after string) bool {
	rest := strings.TrimLeftFunc(after, unicode.IsSpace)
	if len(rest) == len(after) {
		return mark != '.' && Unspaced(first(rest))
	}
	word := strings.TrimLeft(lastWord(before), "“‘«")
	if unicode.IsLower(first(rest)) { // only a name such as "iPhone" or "fmt.Println" opens a sentence so
		opening := rest[:min(len(rest), 12)]
		opening, _, _ = strings.Cut(opening, " ")
		if mark != '.' || strings.ToLower(opening) == opening {
			return false
		}
	}
	if mark != '.' {
		return true
	}
	next := strings.TrimLeft(rest[:min(len(rest), 24)], `"“‘(`)
	if i := strings.IndexAny(next, " ,\n"); i >= 0 {
		next = next[:i]
	}
	lower, words := strings.ToLower(word), abbreviations()
	switch {
	case word == "":
		return true
	case len(word) <= 2 && strings.Trim(word, "0123456789") == "": // "1. Mix", "am 3. Oktober"
		return len(word) < len(before) && !words.afterOrdinal[next]
	case words.titles[word]:
		return false
	case words.beforeFigures[lower] && unicode.IsDigit(first(rest)):
		return false
	case words.others[lower], isInitials(word):
		return unicode.IsUpper(first(next)) && IsStop(next) // "in the U.S. The" but not "the U.S. Senate"
	}
	return true
}

// lastWord returns the end of s that could be an abbreviation.
func lastWord(s string) string {
	s = strings.ReplaceAll(s[max(0, len(s)-32):], "\u00a0", " ")
	return s[strings.LastIndexAny(s, " \n\t([\"-/")+1:]
}

// isInitials reports whether word is a single letter, or like "U.S" or "Ph.D".
func isInitials(word string) bool {
	longest := 1
	if strings.Contains(word, ".") {
		longest = 2
	}
	for part := range strings.SplitSeq(word, ".") {
		if r := first(part); !unicode.IsLetter(r) || Unspaced(r) || utf8.RuneCountInString(part) > longest {
			return false
		}
	}
	return true
}

type abbreviationSets struct{ titles, beforeFigures, others, afterOrdinal map[string]bool }

var abbreviations = sync.OnceValue(func() abbreviationSets {
	return abbreviationSets{
		titles: Set(`Mr Mrs Ms Mx Dr Prof Sen Sens Rep Reps Gov Gen Lt Col Maj Capt Sgt Cpl Adm Cmdr Rev Hon Pres Det Supt
			Mt Ft Sra Srta Dra Mme Mlle Hr Fr vs v e.g i.e E.g I.e cf Cf viz approx bzw ca vgl sog z.B d.h ул им проф डॉ`),
		beforeFigures: Set(`no nos nr fig figs eq sec ch vol pp art op est ver tab abs
			jan feb mar apr jun jul aug sep sept oct nov dec`),
		others: Set(`st jr sr inc corp co ltd bros etc al ave blvd rd dept univ assn calif fla mass conn ariz colo mich minn
			tenn va ga pa md ky jan feb aug sept oct nov dec usw mio mrd chr ee uu гг млн млрд тыс др`),
		afterOrdinal: Set(`Januar Februar März April Mai Juni Juli August September Oktober November Dezember
			Jahrhundert Jahrhunderts`),
	}
})

// Set returns the set of the words that white space parts in list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
