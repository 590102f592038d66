package cite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/forage/forage/cite/judge"
	"github.com/forage/forage/internal/text"
)

// introduce deals with words that lead into a list, a table or code. If they claim
// nothing, they are a caption, which shows only if something follows it.
func (d *Draft) introduce(p phrase) {
	defer func() { d.leadIn = p.text }()
	if !judge.Plain(p.text, d.dossier.question) {
		it := d.check(p, "")
		label := isLabel(p.text) || len(text.Terms(p.text)) <= 2 || announcePattern().MatchString(p.text)
		if !label || it.Contradicted || judge.Invents(p.prose, d.dossier.question, d.dossier.corpus()) || it.Verdict == Supported && d.block.kind == paragraphBlock && len(d.items) == 0 {
			d.lead(it)
			return
		}
	}
	if d.block.listed() { // a label of the items or the code below it
		d.lead(&item{Sentence: Sentence{Text: p.text, Markdown: p.markdown, Verdict: Own, Evidence: []int{}}, block: d.block})
		return
	}
	d.closeCaptions(leadInLevel)
	d.captions = append(d.captions, &caption{leadInLevel, p.markdown})
}

// lead keeps a lead-in. One that is the model's own says nothing by itself, so it waits for what it introduces.
func (d *Draft) lead(it *item) {
	if it.Verdict != Own {
		d.keep(it)
		return
	}
	if d.waiting != nil && !d.waiting.outlasted(it, d.items) {
		d.place(d.waiting.item)
	}
	d.waiting = &waitingLead{it, len(d.items)}
}

// waitingLead is a lead-in that nothing kept has followed yet.
type waitingLead struct {
	item *item
	at   int // how many items came before it
}

// outlasted reports whether all that the lead-in introduced was left out, and next begins something else.
func (w *waitingLead) outlasted(next *item, items []*item) bool {
	own := w.item.block
	sibling := own.listed() && next.block.listed() && next.block != own && next.block.indent <= own.indent
	return len(items) > w.at && (next.block.kind == paragraphBlock || sibling)
}

// isLabel reports whether words only name what follows, as in "On Windows:".
func isLabel(words string) bool { return leadsIn(words) && len(strings.Fields(words)) <= 3 }

func leadsIn(words string) bool {
	return strings.HasSuffix(words, ":") || strings.HasSuffix(words, "：")
}

// heading opens a section. A heading is dropped if it holds a figure or a name
// that no source has, or is a whole claim that none backs. One word alone claims nothing.
func (d *Draft) heading(level int, raw string) {
	d.endTable()
	d.closeCaptions(level)
	d.leadIn = ""
	p := d.dossier.phrase(raw, new(bool))
	c := &caption{level: level}
	title := strings.TrimRight(p.text, ":： ")
	oneWord := !strings.ContainsFunc(title, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
	if title != "" && (oneWord || d.admits(title)) {
		c.markdown = strings.Repeat("#", min(max(level, 2), 4)) + " " + Escape(title)
	}
	d.captions, d.block = append(d.captions, c), nil
}

func (d *Draft) admits(heading string) bool {
	return d.judge.Admits(d.ctx, heading, d.dossier.question, d.dossier.corpus())
}

func (d *Draft) closeCaptions(level int) {
	d.captions = slices.DeleteFunc(slices.Clone(d.captions), func(c *caption) bool { return c.level >= level })
}
