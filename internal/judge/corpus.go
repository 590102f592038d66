// Package judge decides, without a model, whether passages back a claim.
//
// A logistic model scores how well the claim's words are covered. Rules on
// figures, names, negation and position then cap the verdict, since a copied
// sentence with one thing changed has nearly all the right words.
package judge

import (
	"strings"
	"time"

	"github.com/forage/forage/internal/text"
)

// Passage is a piece of evidence, or a whole page.
type Passage struct {
	Text           string
	Title, Heading string // these and the date are evidence too
	Date           time.Time
}

// Corpus is evidence that has been read. It is safe for concurrent use.
type Corpus struct {
	passages []passage
	units    []unit
	words    int
}

type passage struct {
	Passage
	about      unit // its title, heading and date
	first, end int  // its units
	language   language
}

// unit is a sentence or a table row.
type unit struct {
	passage int
	span    text.Span
	tokens  []token
	marks   []mark // one for each token
}

// A mark sums up a token in two bytes, so that a claim can pass over most of a long
// page without reading its tokens. Keys that start alike have the same family.
type mark uint16

const (
	kinPrefix = 4 // bytes that two keys must share to be related

	families      = 1 << 12
	numeric  mark = families     // is added for a figure, and for a word that ends in one
	capitals mark = families * 2 // is added for a word that may be an acronym
)

func family(key string) mark {
	var hash uint32
	for i := range min(len(key), kinPrefix) {
		hash = (hash ^ uint32(key[i])) * 2654435761
	}
	return mark(hash>>16) % families
}

// sieve holds the marks of the tokens that may match some keys.
type sieve struct {
	families [families]bool
	numeric  mark
}

func (s *sieve) add(key string) {
	if s.families[family(key)] = true; strings.HasPrefix(key, "#") {
		s.numeric = numeric
	}
}

func (s *sieve) passes(m mark) bool { return s.families[m%families] || m&s.numeric != 0 }

func newUnit(passage int, span text.Span, tokens []token) unit {
	marks := make([]mark, len(tokens))
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.figure != nil:
			marks[i] = numeric + family(t.figure.alt) // which may be a month
		case t.tail != "":
			marks[i] = numeric + family(t.key)
		default:
			marks[i] = family(t.key)
		}
		if acronym(t) != "" {
			marks[i] += capitals
		}
	}
	return unit{passage, span, tokens, marks}
}

const maxUnit = 150 // tokens; text without full stops is cut into runs of this length

// NewCorpus reads passages.
func NewCorpus(passages []Passage) *Corpus {
	c := &Corpus{passages: make([]passage, len(passages))}
	for i, p := range passages {
		about := p.Title + "\n" + p.Heading
		if !p.Date.IsZero() {
			about += p.Date.Format("\n2 January 2006")
		}
		first := len(c.units)
		all := make([]token, 0, len(p.Text)/5)
		for _, span := range unitSpans(p.Text) {
			n := len(all)
			all = tokenize(all, p.Text, span.Start, span.End)
			for rest := all[n:]; len(rest) > 0; {
				u := newUnit(i, span, rest[:min(len(rest), maxUnit)])
				if rest = rest[len(u.tokens):]; len(rest) > 0 {
					u.span.End, span.Start = int(u.tokens[maxUnit-1].end), int(rest[0].start)
				}
				c.units = append(c.units, u)
			}
		}
		c.words += len(all)
		c.passages[i] = passage{p, newUnit(i, text.Span{}, tokenize(nil, about, 0, len(about))), first, len(c.units), languageOf(all)}
	}
	return c
}

// unitSpans returns the sentences of s, with each table row on its own.
func unitSpans(s string) []text.Span {
	var spans []text.Span
	for _, span := range text.Sentences(s) {
		if strings.Contains(span.Of(s), " | ") {
			for i := strings.IndexByte(span.Of(s), '\n'); i >= 0; i = strings.IndexByte(span.Of(s), '\n') {
				spans = append(spans, text.Span{Start: span.Start, End: span.Start + i})
				span.Start += i + 1
			}
		}
		spans = append(spans, span)
	}
	return spans
}

// each calls fn for every unit, titles included, with its index or, for the title
// of passage p, len(c.units)+p.
func (c *Corpus) each(fn func(i int, u *unit)) {
	for i := range c.units {
		fn(i, &c.units[i])
	}
	for p := range c.passages {
		fn(len(c.units)+p, &c.passages[p].about)
	}
}

func keys(s string) map[string]bool {
	set := map[string]bool{}
	for _, t := range tokenize(nil, s, 0, len(s)) {
		if !t.stop {
			set[t.key] = true
		}
	}
	return set
}

// Adds reports whether s has a word of the question that known lacks.
func Adds(s, question, known string) bool {
	if s == "" {
		return false
	}
	asked, has := keys(question), keys(known)
	for key := range keys(s) {
		if asked[key] && !has[key] {
			return true
		}
	}
	return false
}

// captionWords name the parts of a report.
const captionWords = `answer summary overview introduction background context conclusion finding detail key main point fact result analysis
	history historical timeline comparison difference similarity advantage disadvantage pro con benefit risk limitation impact effect
	cause feature note direct short brief follow further additional other information evidence recent development outlook implication
	step option aspect item value description category name date year source status figure amount report takeaway highlight
	event milestone metric measure attribute property characteristic criterion criteria parameter specification topic subject role
	purpose method approach outcome location period phase stage quantity unit comment definition recommendation challenge`

func isCaptionWord(t *token) bool { return t.light || vocabulary().captions[t.key] }

// Plain reports whether s only announces something, in the words of the question
// and those that any report uses.
func Plain(s, question string) bool {
	asked := keys(question)
	for _, t := range tokenize(nil, s, 0, len(s)) {
		if !t.stop && !asked[t.key] && !isCaptionWord(&t) {
			return false
		}
	}
	return true
}

// Admits reports whether a heading is safe to show: it has no figure or name
// from outside the evidence and the question, and is no claim that they do not back.
func (c *Corpus) Admits(heading, question string) bool {
	if Plain(heading, question) {
		return true
	}
	m := c.match(Claim{Text: heading, Question: question})
	foreign, facts := m.foreign(), 0
	for i := range m.terms {
		t := &m.terms[i]
		if t.asked || isCaptionWord(t.token) {
			continue
		}
		if t.found == 0 && (t.figure != nil || t.capital && (i > 0 || !ordinary(t.token)) && !foreign && m.language != german+1) {
			return false
		}
		facts++
	}
	return facts < 2 || len(m.tokens) < 5 || foreign || m.finding().Verdict == Supported
}
