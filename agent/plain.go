package agent

import (
	"regexp"
	"strings"
	"sync"

	"github.com/forage/forage/internal/text"
)

// plain passes on the Markdown of an answer that rests on no page, less its
// links, images and HTML. Code stays as it is.
type plain struct {
	pending string // of the current line
	begun   bool   // some of the line has been passed on
	fence   string // the mark that ends the current code block
}

var markup = sync.OnceValue(func() (m struct{ fence, inline *regexp.Regexp }) {
	m.fence = regexp.MustCompile("^\\s*(```+|~~~+)[^`]*$")
	m.inline = regexp.MustCompile(`\\.|` + "`+" + `|(!?)\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)|\][(:]|<\S|(?i:https?://|www\.)[^\s<>` + "`" + `\\]*[\w/]`)
	return m
})

// write returns the Markdown that piece completes.
func (p *plain) write(piece string) string {
	var b strings.Builder
	p.pending += piece
	for {
		line, rest, ended := strings.Cut(p.pending, "\n")
		if !ended {
			break
		}
		b.WriteString(p.line(line) + "\n")
		p.pending, p.begun = rest, false
	}
	if end := strings.LastIndexByte(p.pending, ' '); end > 0 && p.fence == "" && !strings.ContainsAny(p.pending[:end], "[`~\\") && strings.TrimSpace(p.pending[:end]) != "" {
		b.WriteString(defuse(text.Clean(p.pending[:end])))
		p.pending, p.begun = p.pending[end:], true
	}
	return b.String()
}

func (p *plain) close() string {
	last := p.line(p.pending)
	if p.fence != "" {
		last += "\n" + p.fence
	}
	return last
}

// line moves fences to the margin, where no list or quotation can end them early.
func (p *plain) line(s string) string {
	s = strings.ReplaceAll(text.Clean(s), "\n", "")
	trimmed := strings.TrimSpace(s)
	if p.fence != "" {
		if strings.HasPrefix(trimmed, p.fence) && strings.Trim(trimmed, p.fence[:1]) == "" {
			p.fence = ""
			return trimmed
		}
		return s
	}
	if m := markup().fence.FindStringSubmatch(s); m != nil && !p.begun {
		p.fence = m[1]
		return trimmed
	}
	return defuse(s)
}

// defuse leaves a link its words, and shows a bare address as code.
func defuse(s string) string {
	var b strings.Builder
	span := func(code string) {
		if strings.HasSuffix(b.String(), "`") {
			b.WriteByte(' ') // spans that touch would merge
		}
		b.WriteString(code)
	}
	for {
		at := markup().inline.FindStringSubmatchIndex(s)
		if at == nil {
			return b.String() + s
		}
		before, match, rest := s[:at[0]], s[at[0]:at[1]], s[at[1]:]
		b.WriteString(before)
		switch match[0] {
		case '\\':
			b.WriteString(match)
		case '`':
			if code, after, ok := strings.Cut(rest, match); ok && !strings.HasPrefix(after, "`") {
				span(match + code + match)
				rest = after
			} else {
				b.WriteString(strings.Repeat("\\`", len(match)))
			}
		case '[':
			rest = s[at[4]:at[5]] + rest
		case '!':
		case ']':
			b.WriteString(`]\` + match[1:])
		case '<':
			b.WriteString(`\<`)
			rest = match[1:] + rest
		default:
			span("`" + match + "`")
		}
		if s = rest; s != "" && (s[0] == '(' || s[0] == ':') && strings.HasSuffix(b.String(), "]") {
			b.WriteByte('\\') // what was dropped stood between the two
		}
	}
}
