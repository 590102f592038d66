package cite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/judge"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/passage"
)

// Dossier is the evidence for one question: what a writer is shown, and what its
// sentences are checked against. It is safe for concurrent use.
type Dossier struct {
	question string
	passages []passage.Passage
	docs     []*extract.Document // as numbered in the prompt, then those without passages
	evidence []Evidence          // one for each passage

	// These wait until they are needed, as a caller may try several dossiers for size.
	sources func() []Source
	corpus  func() *judge.Corpus
}

// NewDossier gathers the passages, best first, that were selected from docs.
func NewDossier(question string, docs []*extract.Document, passages []passage.Passage) *Dossier {
	d := &Dossier{question: question, passages: slices.Clone(passages), evidence: []Evidence{}}
	numbers := map[*extract.Document]int{}
	number := func(doc *extract.Document) int {
		if numbers[doc] == 0 {
			d.docs = append(d.docs, cmp.Or(doc, &extract.Document{}))
			numbers[doc] = len(d.docs)
		}
		return numbers[doc]
	}
	for i, p := range passages {
		d.evidence = append(d.evidence, Evidence{ID: i + 1, Source: number(p.Doc), Text: p.Text, Page: p.Page})
		d.passages[i].Doc = d.docs[number(p.Doc)-1]
	}
	for _, doc := range docs {
		number(doc)
	}
	d.sources = sync.OnceValue(func() []Source {
		sources := make([]Source, len(d.docs))
		for i, doc := range d.docs {
			sources[i] = Source{
				N: i + 1, URL: doc.URL, Title: text.Line(doc.Title), Published: published(doc), FetchedAt: doc.FetchedAt,
				SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(doc.Text()))), Snippet: doc.Snippet,
			}
		}
		return sources
	})
	d.corpus = sync.OnceValue(func() *judge.Corpus {
		list := make([]judge.Passage, len(d.passages))
		for i, p := range d.passages {
			list[i] = judge.Passage{Text: p.Text, Title: text.Line(p.Doc.Title), Heading: p.Heading, Date: p.Doc.Published}
		}
		return judge.NewCorpus(list)
	})
	return d
}

func published(doc *extract.Document) string {
	if doc.Published.IsZero() {
		return ""
	}
	return doc.Published.Format(time.DateOnly)
}

// label names a document in the prompt.
func label(doc *extract.Document) string {
	s := text.Shorten(text.Line(doc.Title), 80)
	if date := published(doc); date != "" {
		s += " (" + date + ")"
	}
	return strings.TrimSpace(s)
}

var falseLabelPattern = pattern(`(?m)^\s*\[(\d+)\]`)

// Prompt returns the evidence as the writer sees it: under one "[n] title (date)"
// line for each source, best first, its passages in their own order. A passage's
// heading is given only where it adds a word of the question.
func (d *Dossier) Prompt() string {
	order := make([]int, len(d.passages))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(d.evidence[a].Source-d.evidence[b].Source, d.passages[a].Offset-d.passages[b].Offset)
	})
	var b strings.Builder
	source, heading := 0, ""
	for _, i := range order {
		p := d.passages[i]
		if n := d.evidence[i].Source; n != source {
			source, heading = n, ""
			b.WriteString("\n\n" + strings.TrimSpace(fmt.Sprintf("[%d] %s", n, label(p.Doc))))
		}
		words := p.Text
		if p.Heading != heading && judge.Adds(p.Heading, d.question, p.Doc.Title+"\n"+p.Text) {
			heading, words = p.Heading, text.Shorten(text.Line(p.Heading), 60)+": "+words
		}
		b.WriteString("\n" + falseLabelPattern().ReplaceAllString(words, "($1)"))
	}
	return strings.TrimSpace(b.String())
}

// holds reports whether some passage has s, letter for letter.
func (d *Dossier) holds(s string) bool {
	return slices.ContainsFunc(d.evidence, func(e Evidence) bool { return strings.Contains(e.Text, s) })
}

func (d *Dossier) answer(sentences []Sentence) Answer {
	return Answer{Sources: d.sources(), Evidence: d.evidence, Sentences: append([]Sentence{}, sentences...)}.renumbered()
}

// The size of a brief: about a screenful.
const (
	briefQuotes = 8
	briefChars  = 2400
	quoteChars  = 700 // a longer passage is cut to its best part, if that stands alone
)

// Brief returns the best passages as exact quotations, best first: the answer
// when there is no model to write one.
func (d *Dossier) Brief() Answer {
	var sentences []Sentence
	var quoted strings.Builder
	for i, p := range d.passages {
		words, best := strings.TrimSpace(p.Text), strings.TrimSpace(p.Best)
		if best == "" || !strings.Contains(words, best) {
			best = words
		}
		if utf8.RuneCountInString(words) > quoteChars && !pronounPattern().MatchString(best) && !strings.Contains(words, " | ") {
			words = best
		}
		if strings.Contains(quoted.String(), best) {
			continue
		}
		lead := "> "
		if len(sentences) > 0 {
			if len(sentences) == briefQuotes || utf8.RuneCountInString(quoted.String()+words) > briefChars {
				break
			}
			lead = "\n\n> "
		}
		quoted.WriteString(words)
		sentences = append(sentences, Sentence{
			Text: words, Verdict: Supported, Score: 1, Evidence: []int{i + 1}, Quote: best,
			Lead: lead, Markdown: strings.ReplaceAll(quotation(words, p.Doc), "\n", "\n> "),
		})
	}
	return d.answer(sentences)
}

// quotation returns words as Markdown, with the code and lists that they have in doc.
func quotation(words string, doc *extract.Document) string {
	kinds := map[string]extract.BlockKind{}
	for _, block := range doc.Blocks {
		if block.Kind == extract.Code || block.Kind == extract.Item {
			for line := range strings.SplitSeq(block.Text, "\n") {
				kinds[strings.TrimSpace(line)] = block.Kind
			}
		}
	}
	lines := slices.DeleteFunc(strings.Split(text.Clean(words), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	kind := func(i int) extract.BlockKind { return kinds[strings.TrimSpace(lines[i])] }
	var b strings.Builder
	for i := 0; i < len(lines); i++ {
		switch {
		case i == 0 || kind(i-1) == extract.Code:
		case kind(i) == extract.Paragraph && kind(i-1) == extract.Item:
			b.WriteString("\n\n")
		case kind(i) == extract.Paragraph:
			b.WriteString("  \n")
		default:
			b.WriteString("\n")
		}
		switch start := i; {
		case kind(i) == extract.Code:
			for i+1 < len(lines) && kind(i+1) == extract.Code {
				i++
			}
			b.WriteString(codeBlock(strings.Join(lines[start:i+1], "\n"), ""))
		case kind(i) == extract.Item && len(lines) > 1:
			b.WriteString("- " + Escape(lines[i]))
		default:
			b.WriteString(Escape(lines[i]))
		}
	}
	return b.String()
}
