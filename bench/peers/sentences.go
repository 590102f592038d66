package main

import (
	"regexp"
	"strings"

	"github.com/forage/forage/internal/text"
)

// minWords is the least that a sentence needs to say something that can be judged.
const minWords = 4

// sentence is a sentence of a report, without its citations.
type sentence struct {
	Text    string   `json:"text"`
	Cites   []string `json:"cites,omitempty"`   // addresses, which may be made up
	Quote   string   `json:"quote,omitempty"`   // if code quoted it from a source, its best part
	Unclear bool     `json:"unclear,omitempty"` // the report marks it as not confirmed
}

var (
	bibliography = regexp.MustCompile(`(?im)^[#* ]*(references?|reference list|sources|bibliography|works cited)[*: ]*$`)
	aside        = regexp.MustCompile(`\(\[[^\]]*\]\((https?://[^)\s]+)\)\)`) // a link in brackets, whose words are no part of the sentence
	address      = regexp.MustCompile(`\(?https?://[^)\s]*[^)\s.,]\)?`)
	link         = regexp.MustCompile(`\[([^\]]*)\]\((https?://[^)\s]+)\)`)
	marker       = regexp.MustCompile(`(?i)(?:according to (?:the research |source )?)?\[(\d+(?:, ?\d+)*)\](?:,? and \B|, )?`)
	bullet       = regexp.MustCompile(`^\s*(?:[-*+>#]+|\d+\.)\s+`)
)

// sentences returns the text of a report, up to its list of sources.
func (r *report) sentences() (all []sentence) {
	if r.Sentences != nil {
		return r.Sentences
	}
	for line := range strings.Lines(bibliography.Split(r.Markdown, 2)[0]) {
		line = bullet.ReplaceAllString(line, "")
		for _, span := range text.Sentences(line) {
			s := r.uncite(span.Of(line))
			if last := len(all) - 1; last >= 0 && span.Start > 0 && len(text.Terms(s.Text)) == 0 {
				all[last].Cites = append(all[last].Cites, s.Cites...) // they stood after the full stop
			} else {
				all = append(all, s)
			}
		}
	}
	return all
}

// uncite takes the citations out of a sentence: links, bare addresses and [n].
func (r *report) uncite(written string) (s sentence) {
	written = strings.ReplaceAll(written, "**", "")
	written = marker.ReplaceAllStringFunc(written, func(m string) string {
		for n := range strings.SplitSeq(marker.FindStringSubmatch(m)[1], ",") {
			s.Cites = append(s.Cites, r.Numbered[strings.TrimSpace(n)])
		}
		return ""
	})
	written = aside.ReplaceAllString(written, "[]($1)")
	written = link.ReplaceAllStringFunc(written, func(m string) string {
		parts := link.FindStringSubmatch(m)
		s.Cites = append(s.Cites, parts[2])
		return address.ReplaceAllString(parts[1], "")
	})
	written = address.ReplaceAllStringFunc(written, func(m string) string {
		s.Cites = append(s.Cites, strings.Trim(m, "()"))
		return ""
	})
	s.Text = strings.ReplaceAll(strings.Join(strings.Fields(written), " "), " .", ".")
	return s
}
