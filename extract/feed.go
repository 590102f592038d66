package extract

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/forage/forage/internal/text/dates"
)

// feed has the fields of RSS 1, RSS 2 and Atom together. Each is a list, since
// extensions reuse the names, as in media:title.
type feed struct {
	Channel *feed       `xml:"channel"`
	Title   []feedText  `xml:"title"`
	Items   []feedEntry `xml:"item"`
	Entries []feedEntry `xml:"entry"`
}

type feedEntry struct {
	Title []feedText `xml:"title"`
	Links []struct {
		Href string `xml:"href,attr"`
		Rel  string `xml:"rel,attr"`
		Text string `xml:",chardata"`
	} `xml:"link"`
	PubDate     string     `xml:"pubDate"`
	Published   string     `xml:"published"`
	Date        string     `xml:"date"`
	Updated     string     `xml:"updated"`
	Encoded     []feedText `xml:"encoded"`
	Content     []feedText `xml:"content"`
	Description []feedText `xml:"description"`
	Summary     []feedText `xml:"summary"`
}

type feedText struct {
	XMLName xml.Name
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
	Inner   string `xml:",innerxml"`
}

// firstHTML returns the first of the texts that says anything, as HTML whose tags are all closed.
func firstHTML(texts ...[]feedText) string {
	for _, t := range slices.Concat(texts...) {
		markup := t.Text
		switch isAtom := strings.HasSuffix(t.XMLName.Space, "/Atom"); {
		case t.Type == "xhtml", strings.Contains(t.Inner, "</") && !strings.Contains(t.Inner, "<![CDATA["):
			markup = t.Inner
		case !strings.Contains(t.Type, "html") && (isAtom || t.XMLName.Local == "title"):
			markup = html.EscapeString(html.UnescapeString(t.Text))
		}
		if strings.Contains(markup, "<") {
			nodes, _ := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
			var closed strings.Builder
			for _, node := range nodes {
				_ = html.Render(&closed, node)
			}
			markup = closed.String()
		}
		if markup = strings.TrimSpace(markup); markup != "" {
			return markup
		}
	}
	return ""
}

// page returns the feed as HTML, or nil if it has neither title nor entries.
func (f *feed) page() []byte {
	channel := cmp.Or(f.Channel, &feed{})
	title, entries := firstHTML(f.Title, channel.Title), slices.Concat(f.Entries, f.Items, channel.Items)
	if title == "" && len(entries) == 0 {
		return nil
	}
	var page bytes.Buffer
	fmt.Fprintf(&page, "<h1>%s</h1>", title)
	for _, e := range entries {
		link := ""
		for _, l := range e.Links {
			if l.Rel == "" || l.Rel == "alternate" {
				link = cmp.Or(link, l.Href, strings.TrimSpace(l.Text))
			}
		}
		fmt.Fprintf(&page, `<h2><a href="%s">%s</a></h2>`, html.EscapeString(link), firstHTML(e.Title))
		if date := dates.Parse(cmp.Or(e.PubDate, e.Published, e.Date, e.Updated)); !date.IsZero() {
			fmt.Fprintf(&page, "<p>%s</p>", date.Format(time.DateOnly))
		}
		fmt.Fprintf(&page, "<div>%s</div>", firstHTML(e.Encoded, e.Content, e.Description, e.Summary))
	}
	return page.Bytes()
}
