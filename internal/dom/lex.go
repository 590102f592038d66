package dom

import (
	"html"
	"strings"
)

// The lexer follows the HTML standard's tokenizer, but hands out slices of the
// source and jumps over scripts and attribute values, which are most of a
// page. That makes it several times faster than x/net/html's, against which it
// is tested.

type tokenKind uint8

const (
	endOfInput tokenKind = iota
	textToken
	startTag
	endTag
)

type attribute struct{ name, value string } // the value still has its character references

type lexer struct {
	src string
	pos int

	// The last token.
	data        string // text with its character references, or a tag's name in lower case
	attrs       []attribute
	rawAttrs    string
	selfClosing bool
}

func (l *lexer) next() tokenKind {
	for l.pos < len(l.src) {
		rest := l.src[l.pos:]
		if n := textLength(rest); n > 0 {
			l.data = rest[:n]
			l.pos += n
			return textToken
		}
		switch {
		case isLetter(rest[1]):
			return l.tag(1, startTag)
		case rest[1] == '/' && isLetter(rest[2]):
			return l.tag(2, endTag)
		case strings.HasPrefix(rest, "<!--"):
			l.pos += commentLength(rest)
		default: // a doctype, or what browsers take for a comment
			l.pos += through(rest, '>')
		}
	}
	return endOfInput
}

// textLength returns how much of s comes before any markup.
func textLength(s string) int {
	for i := 0; ; i++ {
		if i < len(s) && s[i] != '<' {
			i += through(s[i:], '<') - 1
		}
		if i+1 >= len(s) {
			return len(s)
		}
		if c := s[i+1]; isLetter(c) || c == '!' || c == '?' || c == '/' && i+2 < len(s) {
			return i
		}
	}
}

func commentLength(s string) int {
	for i := len("<!--"); i < len(s); {
		i += through(s[i:], '>')
		if strings.HasSuffix(s[:i], "-->") || strings.HasSuffix(s[len("<!--"):i], "--!>") {
			return i
		}
	}
	return len(s)
}

// through returns the length of s up to and with the first c, or all of it.
func through(s string, c byte) int {
	if i := strings.IndexByte(s, c); i >= 0 {
		return i + 1
	}
	return len(s)
}

func (l *lexer) tag(skip int, kind tokenKind) tokenKind {
	s, start := l.src, l.pos+skip
	i := start
	for i < len(s) && !endsName(s[i]) {
		i++
	}
	l.data, l.attrs = strings.ToLower(s[start:i]), l.attrs[:0]
	for start = i; ; {
		a, end := nextAttribute(s, i)
		if end >= len(s) { // a tag that is cut off is dropped
			l.pos = len(s)
			return endOfInput
		}
		if a.name == "" {
			l.rawAttrs, l.selfClosing, l.pos = s[start:end], end > i && s[end-1] == '/', end+1
			return kind
		}
		l.attrs, i = append(l.attrs, a), end
	}
}

// nextAttribute reads the attribute at s[i:] and returns where it ends. At the
// end of the tag, it returns no name and the place of the ">".
func nextAttribute(s string, i int) (attribute, int) {
	for i < len(s) && (isSpace(s[i]) || s[i] == '/') {
		i++
	}
	if i == len(s) || s[i] == '>' {
		return attribute{}, i
	}
	start := i
	for i++; i < len(s) && s[i] != '=' && !endsName(s[i]); {
		i++
	}
	a := attribute{name: s[start:i]}
	if i = skipSpace(s, i); i == len(s) || s[i] != '=' {
		return a, i
	}
	if i = skipSpace(s, i+1); i < len(s) && (s[i] == '"' || s[i] == '\'') {
		n := strings.IndexByte(s[i+1:], s[i])
		if n < 0 {
			return a, len(s)
		}
		a.value = s[i+1 : i+1+n]
		return a, i + n + 2
	}
	for start = i; i < len(s) && !isSpace(s[i]) && s[i] != '>'; {
		i++
	}
	a.value = s[start:i]
	return a, i
}

// attr returns the value of an attribute of the last tag, or "".
func (l *lexer) attr(name string) string {
	for _, a := range l.attrs {
		if len(a.name) == len(name) && strings.EqualFold(a.name, name) {
			return unescapeAttribute(a.value)
		}
	}
	return ""
}

// rawText returns the content of the element just opened, such as a script, in
// which tags mean nothing, and moves past its end tag.
func (l *lexer) rawText() string {
	name, rest := l.data, l.src[l.pos:]
	// Within "<!--", a script may write another script, end tag and all.
	commented, nested := false, false
	for i, last := 0, 0; i < len(rest); last = i {
		i += through(rest[i:], '<')
		if commented && strings.Contains(rest[last:i], "-->") {
			commented, nested = false, false
		}
		switch after := rest[i:]; {
		case strings.HasPrefix(after, "/") && startsWithName(after[1:], name):
			if !nested {
				l.pos += i - 1
				l.tag(2, endTag)
				return rest[:i-1]
			}
			nested = false
		case name == "script" && strings.HasPrefix(after, "!--"):
			commented = true
		case commented && startsWithName(after, name):
			nested = true
		}
	}
	l.pos = len(l.src)
	return rest
}

func startsWithName(s, name string) bool {
	return len(s) > len(name) && endsName(s[len(name)]) && strings.EqualFold(s[:len(name)], name)
}

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }
func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

// unescapeAttribute resolves only the references that end in a semicolon, so
// that "?a=1&copy=2" stays a query.
func unescapeAttribute(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	parts := strings.Split(s, "&")
	for i, part := range parts[1:] {
		parts[i+1] = "&" + part
		if name, _, ok := strings.Cut(part, ";"); ok && !strings.Contains(name, "=") {
			parts[i+1] = html.UnescapeString(parts[i+1])
		}
	}
	return strings.Join(parts, "")
}
