package extract

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/forage/forage/internal/dom"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/weburl"
)

const maxURL = 2048 // bytes of a link; a longer one stays text

// linker makes a page's links absolute, and lists each once.
type linker struct {
	page  *dom.Page
	base  *url.URL
	local bool // the page is a file, and so may link to files
	last  int32
	found []Link
	seen  map[string]bool
}

func newLinker(p *dom.Page, address string) *linker {
	l := &linker{page: p, base: &url.URL{}, seen: map[string]bool{}}
	if base, err := url.Parse(address); err == nil {
		base.User = nil
		l.base, l.local = base, base.Scheme == "file"
	}
	for i := range p.Head {
		if n := &p.Head[i]; n.Tag == atom.Base && n.Attr("href") != "" {
			if base, err := url.Parse(l.resolve(n.Attr("href"))); err == nil && base.IsAbs() {
				l.base = base
			}
			break
		}
	}
	return l
}

// resolve returns an absolute URL that is safe to show, or "".
func (l *linker) resolve(reference string) string {
	if len(reference) > maxURL {
		return ""
	}
	reference = strings.TrimSpace(reference)
	if strings.ContainsFunc(reference, func(r rune) bool { return r < ' ' || r > '~' }) {
		reference = strings.NewReplacer("\n", "", "\t", "").Replace(text.Clean(reference))
	}
	u, err := l.base.Parse(reference)
	if err != nil || reference == "" {
		return ""
	}
	if web := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""; web || u.Scheme == "mailto" || u.Scheme == "file" && l.local {
		if s := weburl.Escape(u.String(), "<>\"\\`|"); len(s) <= maxURL {
			return s
		}
	}
	return ""
}

// add lists the link of an a element, and returns it as Markdown needs it. It
// returns "" for a link within the page, and for all but the first block of a
// link that holds several.
func (l *linker) add(node int32, label string) string {
	if node == 0 || node == l.last {
		return ""
	}
	l.last = node
	href := l.page.Nodes[node].Attr("href")
	if strings.HasPrefix(href, "#") {
		return ""
	}
	target := l.resolve(href)
	if target != "" && !l.seen[target] {
		l.seen[target] = true
		l.found = append(l.found, Link{URL: target, Text: strings.ReplaceAll(label, "\n", " ")})
	}
	return weburl.Escape(target, "()")
}
