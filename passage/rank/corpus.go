// Package rank scores the sentences of documents against a question, with
// linear models that bench/passage trains. Package passage chooses among them.
//
// It serves forage's own packages, and may change in any release.
package rank

import (
	"math"
	"net/url"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// Corpus is a set of documents, cut into units and indexed.
type Corpus struct {
	Docs     []*extract.Document
	Scopes   [][]extract.Scope // of each document's blocks
	Units    []Unit            // in reading order
	Chunks   []Chunk
	Sections []Section

	titles   [][]int32 // the terms of each document's title
	subjects [][]int32 // the same, less what follows a dash or stands in brackets
	manual   []bool    // whether a document has so many parts that its title says little of any one
	terms    []term
	byStem   map[string]int32
	byWord   map[string]word
	arena    []int32 // holds the terms of units, to save allocations
}

// Unit is what is ranked: a sentence, a table row or some lines of code, with its place in the corpus.
type Unit struct {
	Piece
	Doc, Section, Chunk int
	Terms               []int32 // distinct, in order
	RefersBack          bool    // it refers to the unit before it
	Value               bool    // it is a price or the like on a line of its own, which the unit before it names
	Negated             bool
	Body                int // how many units after it have it as their term, lead-in or header
	Parent              int // the nearest unit whose body it is in, or -1

	context          []int32 // the terms of its block's context
	entry            []int32 // the terms of the name that it is listed or defined under
	contents         bool    // it repeats a heading, as a table of contents does
	inDoc, inSection int     // how many units stand before it
}

// Chunk is a run of units, as the bounds of a slice.
type Chunk struct{ From, To int }

// Section is the text under one heading, or before the first.
type Section struct {
	Heading    string
	doc        int
	terms      []int32 // of Heading
	above      []int32 // of the headings that it stands under
	references bool    // it lists other works or pages
}

// manualParts is the number of sections and definitions from which a document is a manual.
const manualParts = 12

// NewCorpus indexes docs, which stand in search order.
func NewCorpus(docs []*extract.Document) *Corpus {
	words := min(textSize(docs)/20, 1<<13) // about how many different ones there are
	c := &Corpus{byStem: make(map[string]int32, words), byWord: make(map[string]word, words), terms: make([]term, 0, words)}
	c.Add(docs)
	return c
}

// Add indexes those of docs that the corpus does not have yet.
func (c *Corpus) Add(docs []*extract.Document) {
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *extract.Document) bool { return doc == nil || slices.Contains(c.Docs, doc) })
	size := textSize(docs)
	c.Units = slices.Grow(c.Units, min(size/100, maxUnits))
	for _, doc := range docs {
		c.add(doc, size/maxUnits)
	}
}

func textSize(docs []*extract.Document) (size int) {
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		for _, block := range doc.Blocks {
			size += len(block.Text)
		}
	}
	return size
}

func (c *Corpus) add(doc *extract.Document, grain int) {
	d, first, scopes := len(c.Docs), len(c.Units), doc.Scopes()
	c.Docs, c.Scopes = append(c.Docs, doc), append(c.Scopes, scopes)
	c.titles = append(c.titles, c.label(doc.Title))
	c.subjects = append(c.subjects, c.label(subject(doc.Title)))
	headings := map[string]bool{}
	for _, block := range doc.Blocks {
		if block.Kind == extract.Heading {
			headings[block.Text] = true
		}
	}
	var open nesting
	opened, parts := first, 0
	for _, piece := range Cut(doc, grain) {
		block, n := &doc.Blocks[piece.Block], len(c.Units)
		if piece.OpensSection {
			c.Sections, opened, open = append(c.Sections, c.section(d, scopes[piece.Block].Headings)), n, nil
			parts++
		}
		if piece.OpensChunk {
			c.Chunks = append(c.Chunks, Chunk{From: n})
		}
		c.Chunks[len(c.Chunks)-1].To = n + 1
		u := Unit{Piece: piece, Doc: d, Section: len(c.Sections) - 1, Chunk: len(c.Chunks) - 1, inDoc: n - first, inSection: n - opened}
		s := piece.Of(block.Text)
		if n > opened && c.Units[n-1].Block == piece.Block {
			u.context, u.entry = c.Units[n-1].context, c.Units[n-1].entry
		} else {
			open = c.enter(open, block, opened)
			u.context, u.entry = open.terms(), c.entry(block, open)
			parts += int(indicator(!piece.OpensSection && block.Anchor != ""))
		}
		u.Parent = c.addToParents(open, n)
		u.RefersBack = n > opened && block.Kind != extract.Code && block.Kind != extract.Row && refersBack(s)
		u.RefersBack = u.RefersBack || n > opened && block.Kind == extract.Paragraph && c.Block(n-1).Kind == extract.Code && s[0] >= 'a' && s[0] <= 'z'
		u.Value = n > opened && block.Kind == extract.Paragraph && isValue(block.Text)
		u.RefersBack, u.contents = u.RefersBack || u.Value, block.Kind != extract.Row && headings[block.Text] && len(headings) >= manualParts
		c.index(&u, s)
		c.Units = append(c.Units, u)
	}
	c.manual = append(c.manual, parts >= manualParts)
}

func (c *Corpus) section(doc int, headings []string) Section {
	if len(headings) == 0 {
		return Section{doc: doc}
	}
	last := len(headings) - 1
	name := text.Fold(strings.Trim(headings[last], "0123456789. :"))
	return Section{
		Heading: headings[last], doc: doc, terms: c.label(headings[last]), above: c.label(strings.Join(headings[:last], "\n")),
		references: strings.Contains(referenceHeadings, "|"+name+"|"),
	}
}

// Block returns the block that unit i stands in.
func (c *Corpus) Block(i int) *extract.Block {
	return &c.Docs[c.Units[i].Doc].Blocks[c.Units[i].Block]
}

// Scope returns what unit i stands under.
func (c *Corpus) Scope(i int) *extract.Scope { return &c.Scopes[c.Units[i].Doc][c.Units[i].Block] }

// Text returns the words of unit i.
func (c *Corpus) Text(i int) string { return c.Units[i].Of(c.Block(i).Text) }

// Range returns the units of document d, as the bounds of a slice.
func (c *Corpus) Range(d int) (from, to int) {
	start := func(d int) int { return sort.Search(len(c.Units), func(i int) bool { return c.Units[i].Doc >= d }) }
	return start(d), start(d + 1)
}

// Adjoins reports whether unit i follows unit i-1 in one section.
func (c *Corpus) Adjoins(i int) bool { return i < len(c.Units) && c.Units[i].inSection > 0 }

// Continues reports whether unit i follows unit i-1 in one block.
func (c *Corpus) Continues(i int) bool { return c.Adjoins(i) && c.Units[i].Block == c.Units[i-1].Block }

// Vocabulary returns the number of terms.
func (c *Corpus) Vocabulary() int { return len(c.terms) }

// Specific reports whether term t is a name or a figure.
func (c *Corpus) Specific(t int32) bool { return c.terms[t].figure || c.terms[t].name() }

// rarity is the inverse frequency of term t among the units.
func (c *Corpus) rarity(t int32) float64 { return IDF(c.terms[t].units, len(c.Units)) }

// fileName returns the last part of a document's address.
func fileName(doc *extract.Document) string {
	u, err := url.Parse(doc.URL)
	if err != nil {
		return ""
	}
	return path.Base(u.Path)
}

// subject returns "Mercury" for the title "Mercury (planet) - Some Site".
func subject(title string) string {
	for _, mark := range [...]string{" (", " - ", " – ", " — ", " | "} {
		title, _, _ = strings.Cut(title, mark)
	}
	return title
}

// IDF is BM25's inverse document frequency, for a term that some of all documents hold.
func IDF[N int | float64](holding, all N) float64 {
	return math.Log(1 + (float64(max(all-holding, 0))+0.5)/(float64(holding)+0.5))
}
