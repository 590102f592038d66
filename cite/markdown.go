package cite

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/weburl"
)

// Escape returns s on one line, as Markdown that shows it as it is: with no
// link, image, HTML, emphasis or block in it.
func Escape(s string) string {
	return escapeStart(escapeInline(text.Line(s)))
}

// escapeInline escapes what has a meaning anywhere in a line, and no more, as
// people also read the Markdown itself.
func escapeInline(s string) string {
	var b strings.Builder
	var last rune
	for i, r := range s {
		rest := s[i+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		special := false
		switch r {
		case '\\', '`', '[', ']', '~':
			special = true
		case '*':
			special = last != ' ' || next != ' '
		case '_':
			special = !isWord(last) || !isWord(next)
		case '<':
			special = next != ' '
		case '&':
			special = next == '#' || strings.HasPrefix(strings.TrimLeftFunc(rest, isWord), ";")
		case ':': // renderers link bare addresses
			special = strings.HasPrefix(rest, "//")
		case '.':
			special = i >= 3 && strings.EqualFold(s[i-3:i], "www")
		case '@':
			special = isWord(next)
		}
		if special {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		last = r
	}
	return b.String()
}

// escapeStart keeps Markdown from opening a block at the start of a line.
func escapeStart(s string) string {
	if s != "" && strings.IndexByte("#>-+=|:", s[0]) >= 0 {
		return `\` + s
	}
	rest := strings.TrimLeft(s, "0123456789")
	if len(rest) < len(s) && (strings.HasPrefix(rest+" ", ". ") || strings.HasPrefix(rest+" ", ") ")) {
		return s[:len(s)-len(rest)] + `\` + rest
	}
	return s
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// destination returns address fit for a Markdown link, even in a table, or
// nothing if it is not that of a web page or a file.
func destination(address string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if scheme != "http" && scheme != "https" && scheme != "file" {
		return ""
	}
	return weburl.Escape(address, "()<>|\\`\"")
}

// site returns the host of a web address, as people name it.
func site(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return Escape(strings.TrimPrefix(u.Hostname(), "www."))
}

// fragment returns the text directive that finds quote on its page: the whole
// of a short quotation, or "start,end". See https://wicg.github.io/scroll-to-text-fragment/.
//
// A term must begin and end at word boundaries and lie within one block, so none
// runs over a line or cell. Nor, if it can be helped, over punctuation, where a
// page may have a footnote mark that was not extracted.
func fragment(quote string) string {
	const fewestWords, startWords, endWords = 4, 6, 3 // a shorter start may match earlier on the page
	var blocks []string
	for block := range strings.SplitSeq(strings.ReplaceAll(quote, " | ", "\n"), "\n") {
		if block = trimToWords(block); block != "" {
			blocks = append(blocks, block)
		}
	}
	if len(blocks) == 0 {
		return ""
	}
	first, last := terms(blocks[0]), terms(blocks[len(blocks)-1])
	start := 1
	for start < min(startWords, len(first)) && !isRun(first[start-1]) && (start < fewestWords || !endsClause(first[start-1])) {
		start++
	}
	floor := 0
	if len(blocks) == 1 {
		if floor = start; len(first) == start {
			return encodeTerm(first)
		}
	}
	end := len(last) - 1
	for end > max(floor, len(last)-endWords) && !endsClause(last[end-1]) {
		end--
	}
	if len(blocks) == 1 && end == start && !endsClause(first[start-1]) {
		return encodeTerm(first)
	}
	return encodeTerm(first[:start]) + "," + encodeTerm(last[end:])
}

// terms cuts s after each space, and after the punctuation of scripts that have
// no spaces.
func terms(s string) []string {
	var list []string
	start := 0
	for i, r := range s {
		if end := i + utf8.RuneLen(r); unicode.IsSpace(r) || strings.ContainsRune(wideStops, r) {
			if word := s[start:end]; strings.IndexFunc(word, isWord) >= 0 || len(list) == 0 {
				list = append(list, word)
			} else {
				list[len(list)-1] += word
			}
			start = end
		}
	}
	return append(list, s[start:])
}

const wideStops = "，。、；：！？（）「」“”"

func endsClause(term string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(term))
	return !isWord(r) || isRun(term)
}

// isRun reports whether a term is many words of a script without spaces.
func isRun(term string) bool {
	return utf8.RuneCountInString(term) > 8 && strings.ContainsFunc(term, text.Unspaced)
}

func trimToWords(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return !isWord(r) && r != '_' })
}

func encodeTerm(words []string) string {
	const punctuation = "!\"#$%&'()*+,-/:;<=>?@[\\]^_`{|}~" // all of ASCII's but the full stop
	return weburl.Escape(text.Line(trimToWords(strings.Join(words, ""))), punctuation)
}
