package cite

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/cite/judge"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/markdown"
	"github.com/forage/forage/llm"
)

// Draft checks a model's answer as it is written. However the text is cut into
// pieces, the result is the same. A Draft is for one goroutine.
type Draft struct {
	ctx     context.Context // for events
	dossier *Dossier
	items   []*item
	layout  layout
	judge   *judge.Judge

	partial string // the bytes of a character that is still arriving
	line    []byte // what is left of the current line
	tries   int    // how many more words may show that a sentence has ended
	begun   bool   // sentences have been taken from this line
	bold    bool

	block    *block
	captions []*caption
	leadIn   string // the words that introduce the current list
	waiting  *waitingLead
	header   []string // a row that may turn out to be a table's header
	table    *table
	fence    *fence

	seen       map[string]bool
	repeats    int
	references bool // the model has written the title of a list of sources
	listing    bool // and has begun that list
	ended      bool // it has written its closing line
	declined   bool
	missing    string
	earlier    [][]string // the terms of each sentence of the answer's earlier parts
}

const (
	maxSentence = 2000 // bytes; a longer run is checked as if it ended there
	maxRepeats  = 3
)

// Draft begins an answer with no checker, so that only copied sentences are supported.
func (d *Dossier) Draft(ctx context.Context) *Draft { return d.DraftWith(ctx, llm.Checkers{}) }

// DraftWith begins an answer. Each sentence that passes is emitted on ctx as an
// event.Sentence. A checker that is needed and missing, or that fails, is warned of once.
func (d *Dossier) DraftWith(ctx context.Context, checkers llm.Checkers) *Draft {
	return &Draft{ctx: ctx, dossier: d, judge: judge.New(checkers), seen: map[string]bool{}}
}

// Done reports that the model has nothing more to say: it is repeating itself, has begun
// a list of references, or has said what is missing. The caller may stop it, and then call [Draft.Cut].
func (d *Draft) Done() bool { return d.listing || d.ended || d.repeats >= maxRepeats }

// After makes the draft leave out what the earlier parts of the answer have said, and returns it.
func (d *Draft) After(earlier Answer) *Draft {
	for _, s := range earlier.Sentences {
		if s.Verdict != Unsupported && !s.Quoted {
			d.earlier = append(d.earlier, text.Terms(s.Text))
		}
	}
	return d
}

// Len returns how many sentences have been checked.
func (d *Draft) Len() int { return len(d.items) }

// Answer returns what has been checked so far.
func (d *Draft) Answer() Answer { return d.dossier.answer(d.layout.sentences) }

// Write takes the next piece of the model's text.
func (d *Draft) Write(piece string) {
	piece = d.partial + piece
	for piece != "" && piece != "\r" && utf8.FullRuneInString(piece) {
		r, size := utf8.DecodeRuneInString(piece)
		if strings.HasPrefix(piece, "\r\n") {
			size = 2
		}
		for _, r := range text.Clean(string(r)) {
			d.next(r)
		}
		piece = piece[size:]
	}
	d.partial = piece
}

func (d *Draft) next(r rune) {
	if r == '\n' {
		d.endLine()
		return
	}
	d.line = utf8.AppendRune(d.line, r)
	switch {
	case d.fence != nil:
	case len(d.line) >= maxSentence && (r == ' ' || len(d.line) >= 2*maxSentence):
		d.endLine()
	case unicode.Is(unicode.Sentence_Terminal, r):
		d.tries = 8
	case d.tries > 0 && (r == ' ' || r >= 0x2e80):
		d.tries--
		d.stream()
	}
}

// Close ends a text that the model finished.
func (d *Draft) Close() {
	d.endLine()
	d.endTable()
	d.endFence()
}

// Cut ends a text that was broken off, by a token limit, an error or the caller.
// An unfinished last sentence is dropped. Close may follow, and does nothing.
func (d *Draft) Cut() {
	line := string(d.line)
	spans, open := d.dossier.scan(line)
	words := shadow(line, spans)
	end := 0
	if strings.HasPrefix(strings.TrimSpace(line), "|") {
		if d.table != nil && len(cells(line)) >= d.table.columns && strings.HasSuffix(strings.TrimSpace(line), "|") {
			end = len(line)
		}
	} else if whole := strings.TrimRight(words[:open], ` "'”’)`); endsSentence(whole) {
		end = open
	} else if cuts := d.cuts(line, true); len(cuts) > 0 {
		end = cuts[len(cuts)-1]
	}
	if d.fence != nil && d.fence.ClosedBy(line) {
		d.endFence()
	}
	if d.fence != nil {
		end = 0
	}
	d.line, d.fence, d.header = d.line[:end], nil, nil
	d.Close()
}

// endsSentence reports whether s ends in a full stop that is no decimal point.
func endsSentence(s string) bool {
	r, size := utf8.DecodeLastRuneInString(s)
	rest := s[:len(s)-size]
	digits := len(rest) - len(strings.TrimRight(rest, "0123456789"))
	return unicode.Is(unicode.Sentence_Terminal, r) && (r != '.' || digits == 0 || digits == 4)
}

var (
	headingPattern = text.Pattern(`^\s*(#{1,6})(?:\s+|$)(.*?)[\s#]*$`)
	boldLine       = text.Pattern(`^\s*\*\*([^*]{1,80}[^*.!。])\*\*:?\s*$`)
	bulletPattern  = text.Pattern(`^(\s*)(?:>\s*)*(?:([-*+•])(?:\s+|$)|(\d{1,2})[.)](?:\s+|$))?`)
	rulePattern    = text.Pattern(`^[\s|:]*[-=_*][-=_*\s|:]*$`)
	labelPattern   = text.Pattern(`(?i)^\s*(?:(?:[-*]|\d+\.)\s+)?\**(?:source\s*)?\[\d+\]\**[:.]?\s*`)
)

// stream checks the sentences of the current line that are surely whole.
func (d *Draft) stream() {
	line := string(d.line)
	if !d.begun {
		start := strings.TrimSpace(line)
		if d.references || start == "" || strings.ContainsAny(start[:1], "#~") || strings.HasPrefix(start, "```") || strings.Contains(line, "|") ||
			d.ended || missingPattern().MatchString(start) || asidePattern().MatchString(start) || len(line) < 200 && labelPattern().MatchString(line) {
			return // only the whole line tells what it is
		}
		if len(d.cuts(line[len(bulletPattern().FindString(line)):], false)) == 0 {
			return
		}
		line = d.begin(line)
	}
	d.line = append(d.line[:0], d.take(line, false)...)
}

// take checks the sentences of a line that are followed by another, and returns the rest.
func (d *Draft) take(line string, whole bool) string {
	start := 0
	for _, end := range d.cuts(line, whole) {
		d.sentence(line[start:end])
		start = end
	}
	return line[start:]
}

// cuts returns where the sentences of a line end, but for the last. The markers
// after a full stop belong to the sentence before.
func (d *Draft) cuts(line string, whole bool) []int {
	spans, open := d.dossier.scan(line)
	if whole {
		open = len(line)
	}
	words := shadow(line, spans)[:open]
	var cuts []int
	start, end := 0, 0
	for _, sentence := range text.Sentences(words) {
		if end > 0 && strings.IndexFunc(sentence.Of(words), isWord) >= 0 && !judge.IsYesOrNo(words[start:end]) {
			for _, s := range spans {
				closes := s.start == end && s.kind != wordsSpan && s.kind != codeSpan
				if s.start >= end && s.end <= sentence.Start && (closes || s.kind == markerSpan || s.kind == urlSpan) {
					end = s.end
				}
			}
			cuts, start = append(cuts, end), end
		}
		end = sentence.End
	}
	return cuts
}

// begin opens the block of a line of prose, and returns the line without its bullet.
func (d *Draft) begin(line string) string {
	d.endTable()
	d.begun = true
	m := bulletPattern().FindStringSubmatch(line)
	kind := paragraphBlock
	if m[2] != "" {
		kind = bulletBlock
	} else if m[3] != "" {
		kind = numberBlock
	}
	if kind != paragraphBlock || m[1] == "" || !d.block.listed() { // else the item goes on
		number, _ := strconv.Atoi(m[3]) // 0 if it has none
		d.open(&block{kind: kind, number: number, indent: len(strings.ReplaceAll(m[1], "\t", "    "))})
	}
	if rest, ok := d.dossier.cutLabel(line); ok {
		return rest
	}
	return line[len(m[0]):]
}

func (d *Draft) open(b *block) {
	if b.kind == paragraphBlock && d.block != nil && d.block.kind != paragraphBlock {
		d.closeCaptions(leadInLevel) // its list is over
		d.leadIn = ""
	}
	b.captions, d.block = d.captions, b
}

func (d *Draft) endLine() {
	line, begun := string(d.line), d.begun
	d.line = d.line[:0]
	if begun || !d.structure(line) {
		if !begun {
			line = d.begin(line)
		}
		d.sentence(d.take(line, true))
	}
	d.begun, d.bold, d.tries = false, false, 0
}

// structure deals with a whole line that is not prose, and reports whether it was one.
func (d *Draft) structure(line string) bool {
	trimmed := strings.TrimSpace(line)
	if f := d.fence; f != nil {
		if f.ClosedBy(line) {
			d.endFence()
		} else {
			f.lines = append(f.lines, line[min(f.Indent, len(line)-len(strings.TrimLeft(line, " "))):])
		}
		return true
	}
	if trimmed == "" {
		d.endTable()
		return true
	}
	title := strings.Trim(trimmed, "#*_ ")
	heading := headingPattern().FindStringSubmatch(line)
	switch opened := markdown.OpenFence(line); {
	case referencesPattern().MatchString(strings.ReplaceAll(title, "*", "")):
		d.references = len(d.items) > 0 // before any answer, it only echoes the prompt
	case d.ended, d.asksForMore(trimmed):
	case heading != nil:
		d.references, d.listing = false, false
		d.heading(len(heading[1]), heading[2])
	case d.references && !d.listing && d.dossier.citesStatement(line):
		d.references = false
		return false
	case d.references, asidePattern().MatchString(trimmed):
		d.listing = d.references
	case opened.IsOpen():
		d.endTable()
		if opened.Language != "markdown" && opened.Language != "md" { // these wrap the answer itself
			d.fence = &fence{Fence: opened}
		}
	case rulePattern().MatchString(line):
		if d.header != nil && strings.Contains(line, "|") {
			d.beginTable()
		}
	case trimmed[0] == '|' || strings.Contains(line, " | ") && !labelPattern().MatchString(line) && bulletPattern().FindString(trimmed) == "":
		if row := cells(line); d.table != nil {
			d.row(row)
		} else {
			d.endTable()
			d.header = row
		}
	case boldLine().MatchString(line) && (len(d.items) > 0 || strings.Contains(line, ":")): // at the start it is the answer
		d.heading(3, title)
	default:
		return false
	}
	return true
}
