package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// Passage is a piece of evidence: a selected passage, a run of blocks, or a whole page.
type Passage struct {
	Text  string
	Scope extract.Scope // this and the date are evidence too
	Date  time.Time
	Page  int // in a PDF, for the caller's links
}

// Passages returns a document's runs of blocks that stand under the same headings and context, on one page.
func Passages(doc *extract.Document) (passages []Passage) {
	scopes := doc.Scopes()
	for start, end := 0, 0; start < len(doc.Blocks); start = end {
		first := doc.Blocks[start]
		for end = start + 1; first.Kind != extract.Heading && end < len(doc.Blocks); end++ {
			if b := doc.Blocks[end]; b.Kind == extract.Heading || b.Context != first.Context || b.Page != first.Page {
				break
			}
		}
		if first.Kind != extract.Heading || end == len(doc.Blocks) || doc.Blocks[end].Kind == extract.Heading { // or it is the context of the next run
			passages = append(passages, Passage{(&extract.Document{Blocks: doc.Blocks[start:end]}).Text(), scopes[start], doc.Published, first.Page})
		}
	}
	return passages
}

// Corpus is evidence that has been indexed. It is safe for concurrent use.
type Corpus struct {
	passages []*passage
	units    int
	postings map[string][]*unit // by the keys of their words and of their context
	copies   map[uint64]*unit   // by the fingerprint of their words
	titles   map[string]bool    // the keys of the titles and dates
	recent   tokenCache
}

type passage struct {
	Passage
	corpus   *Corpus
	index    int
	language language
	units    []unit
}

// unit is a sentence, a table row or a line of code.
type unit struct {
	*passage
	at     int // among the passage's units
	span   text.Span
	labels []text.Span // the lines of the passage that introduce it: a term, a lead-in, a header row
}

const (
	maxUnit      = 1000 // bytes; a longer run without a full stop is cut
	maxLabel     = 200  // bytes
	labelReach   = 1500 // bytes after which a label no longer applies, unless it is a header row
	contextUnits = 64   // how many units of a passage are indexed by its context
	cellBreak    = " | "
)

// NewCorpus indexes passages.
func NewCorpus(passages []Passage) *Corpus {
	c := &Corpus{postings: map[string][]*unit{}, copies: map[uint64]*unit{}, titles: map[string]bool{}}
	const sure = 200 // bytes from which a passage shows its own language
	var sample strings.Builder
	for i := 0; i < len(passages) && sample.Len() < 2000; i += 1 + len(passages)/20 {
		sample.WriteString(passages[i].Text[:min(len(passages[i].Text), 1000)] + "\n")
	}
	usual := languageOf(sample.String())
	for i, given := range passages {
		p := &passage{Passage: given, corpus: c, index: i, language: usual}
		if own := languageOf(p.Text); len(p.Text) >= sure || usual == "" || i == 0 || p.Scope.Title == "" || p.Scope.Title != passages[i-1].Scope.Title {
			p.language = cmp.Or(own, usual)
		} else {
			p.language = c.passages[i-1].language
		}
		p.split()
		c.passages, c.units = append(c.passages, p), c.units+len(p.units)
		c.index(p)
	}
	return c
}

func (c *Corpus) index(p *passage) {
	for _, t := range c.recent.tokenize(p.Scope.Title+"\n"+p.dateline(), p.language) {
		c.titles[t.key] = true
	}
	for i := range p.units {
		u := &p.units[i]
		tokens := u.ownTokens()
		if key := fingerprint(u.text(), tokens); c.copies[key] == nil {
			c.copies[key] = u
		}
		if i < contextUnits {
			tokens = append(tokens, c.recent.tokenize(u.context(), p.language)...)
		}
		for _, t := range tokens {
			if list := c.postings[t.key]; !t.stop && (len(list) == 0 || list[len(list)-1] != u) {
				c.postings[t.key] = append(list, u)
			}
		}
	}
}

// split cuts a passage into units, and finds their labels.
func (p *passage) split() {
	var labels []text.Span
	running := false // the last unit was a label too
	for _, span := range unitSpans(p.Text) {
		words := span.Of(p.Text)
		row := strings.Contains(words, cellBreak)
		if n := len(labels); n > 0 && !row && (span.Start-labels[0].End > labelReach || strings.Contains(labels[n-1].Of(p.Text), cellBreak)) {
			labels, running = nil, false
		}
		p.units = append(p.units, unit{p, len(p.units), span, labels})

		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(words, `"'”’)]»」`))
		label := len(words) <= maxLabel && !unicode.Is(unicode.Sentence_Terminal, last) && strings.HasPrefix(strings.TrimLeft(p.Text[span.End:], " "), "\n")
		switch header := len(labels) > 0 && strings.Contains(labels[len(labels)-1].Of(p.Text), cellBreak); {
		case row && (header || strings.Contains(p.Scope.Context, cellBreak)), !row && !label:
		case !running || last == ':' || last == '：':
			labels = []text.Span{span}
		case len(labels) < 2 && !strings.HasSuffix(labels[0].Of(p.Text), ":") || row:
			labels = append(slices.Clip(labels), span)
		}
		running = len(labels) > 0 && (label || row)
	}
}

// unitSpans returns the sentences of s. A table row is one unit, whatever its cells hold.
func unitSpans(s string) (spans []text.Span) {
	add := func(span text.Span) {
		for span.End-span.Start > maxUnit {
			cut := span.Start + maxUnit
			if i := strings.LastIndexByte(s[span.Start:cut], ' '); i > 0 {
				cut = span.Start + i
			}
			for i := 0; i < utf8.UTFMax && !utf8.RuneStart(s[cut]); i++ {
				cut--
			}
			spans, span.Start = append(spans, text.Span{Start: span.Start, End: cut}), cut
		}
		spans = append(spans, span)
	}
	start, end := 0, 0
	prose := func() {
		for _, span := range text.Sentences(s[start:end]) {
			add(text.Span{Start: start + span.Start, End: start + span.End})
		}
	}
	for line := range strings.Lines(s) {
		if strings.Contains(line, cellBreak) && len(line) <= maxUnit {
			prose()
			add(text.Span{Start: end, End: end + len(strings.TrimRight(line, "\r\n"))})
			start = end + len(line)
		}
		end += len(line)
	}
	prose()
	return spans
}

func (p *passage) dateline() string {
	if p.Date.IsZero() {
		return ""
	}
	return p.Date.Format("Published on 2 January 2006")
}

func (u *unit) text() string { return u.span.Of(u.Text) }

// ownTokens returns the unit's words and figures. The caller must not change them.
func (u *unit) ownTokens() []token { return u.corpus.recent.tokenize(u.text(), u.language) }

// contextTokens does the same for its title and context.
func (u *unit) contextTokens() []token {
	return u.corpus.recent.tokenize(u.Scope.Title+"\n"+u.context(), u.language)
}

// context returns the headings and labels that a unit stands under, one a line.
func (u *unit) context() string {
	lines := append(slices.Clone(u.Scope.Headings), u.Scope.Context)
	for _, span := range u.labels {
		lines = append(lines, span.Of(u.Text))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// neighbour returns the unit that stands n places later in the passage, or nil.
func (u *unit) neighbour(n int) *unit {
	if i := u.at + n; i >= 0 && i < len(u.units) {
		return &u.units[i]
	}
	return nil
}

var referencePattern = text.Pattern(`(?i)^\W*(?:[\p{L}\d]+,? ){0,3}(?:it|its|he|his|she|her|they|their|this|that|these|those|such|both|the (?:former|latter)|` +
	`er|sie|es|dies\p{L}*|il|elle|ils|cela|esto|ella|он|она|они|это)(?:\PL|$)|^[他她它这這其该그]|^(?:それ|これ|この|その)`)

// antecedents returns the units before u that its "it" or "she" may refer to, nearest first.
func (u *unit) antecedents() (units []*unit) {
	for len(units) < 2 && u.at > 0 && referencePattern().MatchString(u.text()) {
		u = u.neighbour(-1)
		units = append(units, u)
	}
	return units
}
