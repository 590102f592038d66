package judge

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

// token is a word or a figure in its sentence.
type token struct {
	*lexeme
	key        string  // what it is compared by; "#" and the value for a figure
	figure     *figure // nil for a word
	start, end int32
	stop       bool
	capital    bool
	opens      bool // a sentence, cell or quotation, where any word has a capital
	parted     bool // punctuation stands before it
	bracketed  bool
}

// figure is a quantity, however it is spelt.
type figure struct {
	spelling string
	value    float64
	step     float64 // the value of its last significant digit
	alt      string  // another key that it may have: "1.200" is also 1200
	unit     string
	spelt    bool // in letters
	negative bool
}

func numberKey(value float64) string { return "#" + strconv.FormatFloat(value, 'g', 12, 64) }

// tokenize appends the tokens of s[start:end] to list.
func tokenize(list []token, s string, start, end int) []token {
	first, last := len(list), start
	for span := range text.Words(s[start:end]) {
		from, to := start+span.Start, start+span.End
		l := lookUp(s[from:to])
		r, _ := utf8.DecodeRuneInString(l.word)
		t := token{lexeme: l, key: l.key, start: int32(from), end: int32(to), stop: l.stop, capital: unicode.IsUpper(r), opens: len(list) == first}
		if gap := s[min(last, from):from]; gap != " " && gap != "" && gap != "-" {
			t.parted = gap != ". " && strings.TrimSpace(gap) != "" || len(list) > first && gap == ". " && len(list[len(list)-1].word) > 3
			t.bracketed = strings.HasSuffix(gap, "(")
			t.opens = t.opens || t.parted && strings.ContainsAny(gap, `:|"“.!?•–—`) || strings.Contains(gap, "\n")
		}
		if l.month > 0 && t.capital && !t.opens {
			t.stop = false // May
		} else if !t.capital && (l.month > 0 || l.folded == "us") {
			t.key, t.stop = l.folded, t.stop || l.folded == "us"
		}
		list, last = append(list, t), to
	}
	// Figures take in the words that belong to them, so the list only shrinks.
	n := first
	for i := first; i < len(list); n++ {
		t, used := list[i], 1
		if c := t.folded; c != "" && isDigit(c[0]) || t.number > 0 {
			t, used = readFigure(list[i:], list[first:n], s[:end])
		}
		list[n], i = t, i+used
	}
	return list[:n]
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// readFigure reads the figure at the start of rest, and says how many tokens it took.
func readFigure(rest, before []token, s string) (token, int) {
	t, used := rest[0], 1
	f := &figure{value: t.number, step: 1, spelt: t.number > 0}
	gap := func() string { return s[t.end:max(t.end, rest[used].start)] }
	next := func() *lexeme {
		if used < len(rest) && (gap() == " " || gap() == "-" || gap() == "" || gap() == "\u00a0" || gap() == "\u202f") {
			return rest[used].lexeme
		}
		return &lexeme{}
	}
	take := func() { t.end, used = rest[used].end, used+1 }
	lead := strings.TrimSuffix(s[:t.start], " ")
	for symbol, unit := range map[string]string{"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupe"} {
		if strings.HasSuffix(lead, symbol) {
			f.unit = unit
		}
	}
	other, suffix := math.NaN(), ""
	if f.spelt {
		if n := next().number; f.value >= 20 && n > 0 && n < 10 {
			f.value += n
			take()
		}
	} else {
		suffix = strings.TrimLeft(t.folded, "0123456789.,")
		digits := t.folded[:len(t.folded)-len(suffix)]
		for len(digits) <= 3 && suffix == "" && groupFollows(next(), used < len(rest) && gap() != "-") { // 1 200 000
			other, _ = strconv.ParseFloat(t.folded, 64)
			for groupFollows(next(), used < len(rest) && gap() != "-") {
				digits += "," + next().folded
				take()
			}
		}
		var ok bool
		var second float64
		if f.value, second, f.step, ok = parseDigits(digits); !ok || isVersion(digits, before) {
			t.key, t.figure = "#"+digits, &figure{spelling: t.word, value: math.NaN()}
			return t, used
		}
		if math.IsNaN(other) {
			other = second
		}
		sign, size := utf8.DecodeLastRuneInString(s[:t.start])
		f.negative = (sign == '-' || sign == '−') && strings.HasSuffix(s[:int(t.start)-size], " ") && (len(before) == 0 || before[len(before)-1].figure == nil)
	}
	scale := 1.0
	switch l := lookUp(suffix); {
	case suffix == "", suffix == "st", suffix == "nd", suffix == "rd", suffix == "th", suffix == "s", suffix == "'s":
	case suffix == "x":
		f.unit = lookUp("times").unit
	case l.scale > 0:
		scale = l.scale
	case suffix == "k":
		scale = 1e3
	case suffix == "m" && f.unit != "":
		scale = 1e6
	case suffix == "b" && f.unit != "":
		scale = 1e9
	case suffix == "m": // metres or millions
		other = f.value * 1e6
	case suffix == "b":
		other = f.value * 1e9
	case l.unit != "":
		f.unit = l.unit
	default: // a name such as 5G
		t.capital = true
		return t, 1
	}
	for next().scale > 0 {
		scale *= next().scale
		take()
	}
	after := strings.TrimLeft(s[t.end:], " \u00a0")
	for sign, value := range map[string]float64{"千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8, "万亿": 1e12, "百万": 1e6, "千万": 1e7} {
		if strings.HasPrefix(after, sign) {
			scale = max(scale, value)
		}
	}
	f.value, f.step, other = f.value*scale, f.step*scale, other*scale
	switch l := next(); {
	case strings.HasPrefix(after, "%"), strings.HasPrefix(after, "％"):
		f.unit = "percent"
	case l.folded == "per" && used+1 < len(rest) && rest[used+1].folded == "cent":
		f.unit = "percent"
		take()
		take()
	case l.folded == "percentage":
		f.unit = "point"
	case strings.HasPrefix(strings.TrimLeft(after, "°º"), "C") && after[0] != 'C', l.key == "degre" && used+1 < len(rest) && rest[used+1].unit == "celsius":
		f.unit = "celsius"
	case strings.HasPrefix(strings.TrimLeft(after, "°º"), "F") && after[0] != 'F', l.key == "degre" && used+1 < len(rest) && rest[used+1].unit == "fahrenheit":
		f.unit = "fahrenheit"
	case (l.folded == "square" || l.folded == "sq" || l.folded == "cubic") && used+1 < len(rest) && rest[used+1].unit != "":
		f.unit = rest[used+1].unit
	case l.unit != "" && (f.unit == "" || f.unit == l.unit):
		f.unit = l.unit
		take()
	}
	if !math.IsNaN(other) {
		f.alt = numberKey(other)
	}
	if n := len(before); n > 0 && len(t.folded) == 2 && before[n-1].isYear() {
		dash := s[before[n-1].end:t.start]
		if iso := dash == "-" && f.value >= 1 && f.value <= 12 && strings.HasPrefix(after, "-"); iso { // 2019-07-23
			f.alt = lookUp(strings.Split(strings.Fields(months)[int(f.value)-1], ":")[0]).key
		} else if dash == "-" || dash == "–" || dash == "/" { // 2019–20
			f.alt = numberKey(math.Floor(before[n-1].figure.value/100)*100 + f.value)
		}
	}
	f.spelling = s[t.start:t.end]
	t.key, t.figure, t.capital = numberKey(f.value), f, false
	t.stop = t.folded == "one" && used == 1 // as often a pronoun
	return t, used
}

func groupFollows(l *lexeme, spaced bool) bool {
	return spaced && len(l.folded) == 3 && strings.Trim(l.folded, "0123456789") == "" && (l.folded[0] == '0' || l.folded[2] == '0')
}

// isVersion reports whether digits are like those of "Go 1.20", which is not 1.2.
func isVersion(digits string, before []token) bool {
	_, fraction, _ := strings.Cut(digits, ".")
	return len(fraction) == 2 && fraction[1] == '0' && fraction[0] != '0' && len(before) > 0 && before[len(before)-1].capital && !before[len(before)-1].stop
}

// parseDigits reads a number as English has it, or else as German has it. Where
// both can, other is the second reading.
func parseDigits(digits string) (value, other, step float64, ok bool) {
	read := func(group, point string) (value, step float64, ok bool) {
		whole, fraction, _ := strings.Cut(digits, point)
		if groups := strings.Split(whole, group); len(groups) > 1 && (len(groups[len(groups)-1]) != 3 || groups[0] == "0" || len(groups[0]) > 3) {
			return 0, 0, false
		}
		whole = strings.ReplaceAll(whole, group, "")
		value, err := strconv.ParseFloat(whole+"."+fraction, 64)
		if fraction != "" {
			return value, math.Pow10(-len(fraction)), err == nil
		}
		return value, math.Pow10(len(whole) - len(strings.TrimRight(whole, "0"))), err == nil
	}
	if len(digits) > 12 && !strings.ContainsAny(digits, ".,") { // an identifier: every digit counts
		return 0, 0, 0, false
	}
	value, step, ok = read(",", ".")
	if !strings.ContainsAny(digits, ".,") {
		return value, math.NaN(), step, ok
	}
	second, secondStep, also := read(".", ",")
	switch {
	case ok && also && !strings.Contains(digits, ","): // 1,200 is hardly ever 1.2
		return value, second, step, true
	case also && !ok:
		return second, math.NaN(), secondStep, true
	}
	return value, math.NaN(), step, ok
}

func (t *token) isYear() bool {
	return t.figure != nil && len(t.folded) == 4 && t.figure.unit == "" && t.figure.value >= 1000 && t.figure.value <= 2200 && t.figure.value == math.Floor(t.figure.value)
}

// language is a script, or for Latin letters an index of functionWords plus one. 0 is unknown.
type language int

func languageOf(tokens []token) language {
	scripts := [...]*unicode.RangeTable{
		unicode.Hiragana, unicode.Han, unicode.Hangul, unicode.Cyrillic, unicode.Arabic, unicode.Devanagari,
		unicode.Thai, unicode.Greek, unicode.Hebrew, unicode.Bengali, unicode.Tamil, unicode.L,
	}
	var votes [len(functionWords)]int
	var written [len(scripts)]int
	latin, others, accented := 0, 0, 0
	for i := range tokens[:min(len(tokens), 400)] {
		t := &tokens[i]
		if r, _ := utf8.DecodeRuneInString(t.word); r >= 0x370 && (r < 0x1e00 || r > 0x1eff) {
			for j, script := range scripts {
				if unicode.Is(script, r) {
					written[j]++
					others++
					break
				}
			}
		} else if t.figure == nil && (!t.capital || t.opens) {
			latin++
			if len(t.word) != len(t.folded) {
				accented++
			}
			for j := range votes {
				votes[j] += int(t.languages >> j & 1)
			}
		}
	}
	if others > latin {
		if written[0]*5 > written[1] { // Japanese has Han characters too
			return 100
		}
		return language(100 + largest(written[:]))
	}
	if best := largest(votes[:]); votes[best] > 0 {
		return language(best + 1)
	} else if accented > 0 && latin > 2 {
		return 99
	}
	return 0
}

func largest(counts []int) (best int) {
	for i, n := range counts {
		if n > counts[best] {
			best = i
		}
	}
	return best
}
