package cite

import (
	"slices"
	"strings"

	"github.com/forage/forage/cite/judge"
	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/text"
)

// check judges a phrase of the current block.
func (d *Draft) check(p phrase, header string) *item {
	claim := judge.Claim{Text: p.text, Question: d.dossier.question, Header: header}
	if n := len(d.items); n > 0 {
		claim.Before = d.items[n-1].Text
	}
	if d.block.listed() && !judge.Plain(d.leadIn, "") {
		claim.LeadIn = d.leadIn
	}
	for i, e := range d.dossier.evidence {
		if slices.Contains(p.cites, e.Source) {
			claim.Cited = append(claim.Cited, i)
		}
	}
	f := d.find(claim, &p)
	if header == "" && f.Verdict != judge.Unsupported && relativePattern().MatchString(d.dossier.question) {
		p.addDate(d.dossier.dateOf(f))
	}
	it := &item{Sentence: sentenceOf(p.text, f), block: d.block, finding: f}
	if f.Verdict != judge.Supported && !f.Contradicted && !p.address && header == "" && d.judge.IsOwn(d.ctx, claim, p.prose, d.dossier.corpus()) {
		it.Sentence = Sentence{Text: p.text, Verdict: Own, Evidence: []int{}}
	}
	it.Markdown = p.markdown
	return it
}

// find returns what the evidence says of a claim. It may put a date in the claim's phrase.
func (d *Draft) find(claim judge.Claim, p *phrase) judge.Finding {
	if p.address {
		return judge.Finding{Verdict: judge.Unsupported, Vetoed: true, Reason: "it gives an address that no source has"}
	}
	if asked, ok := recentIn(claim.Question); ok && claim.Header == "" {
		return d.checkRecent(claim, asked, p)
	}
	return d.judge.Check(d.ctx, claim, d.dossier.corpus())
}

// keep adds a checked item to the answer, and announces it if it passed.
func (d *Draft) keep(it *item) {
	if len(d.items) == 0 && it.Verdict == Unsupported && d.dossier.outdated(it.finding) {
		d.declined, d.ended = true, true // the model has taken an older story for the answer, and what follows is about that
	}
	if w := d.waiting; w != nil && it.Verdict != Unsupported {
		if d.waiting = nil; !w.outlasted(it, d.items) {
			d.place(w.item)
		}
	}
	d.place(it)
}

func (d *Draft) place(it *item) {
	d.items = append(d.items, it)
	if s := d.layout.add(it); s.Verdict != Unsupported {
		event.Emit(d.ctx, d.Answer().Event(s))
	}
}

// repeated reports whether the model has written these words before. A short list
// item may rightly come again, under another heading.
func (d *Draft) repeated(words string) bool {
	key := strings.Join(strings.FieldsFunc(strings.ToLower(strings.TrimPrefix(words, connectivePattern().FindString(words))),
		func(r rune) bool { return !isWord(r) }), " ")
	if len(key) < 30 && d.block.listed() && len(d.captions) > 0 {
		key += "\n" + d.captions[len(d.captions)-1].markdown
	}
	if d.seen[key] {
		d.repeats++
		return true
	}
	d.seen[key], d.repeats = true, max(0, d.repeats-1)
	const fewest = 4 // terms, under which two sentences may be alike by chance
	terms := text.Terms(words)
	return len(terms) >= fewest && d.block.kind != rowBlock && !leadsIn(words) &&
		slices.ContainsFunc(d.earlier, func(said []string) bool { return 10*text.Shared(terms, said) >= 9*len(terms) })
}

func (d *Draft) sentence(raw string) {
	p := d.dossier.phrase(raw, &d.bold)
	if d.ended || strings.IndexFunc(p.text, isWord) < 0 || d.repeated(p.text) {
		return
	}
	if d.dossier.isTitle(p.text) {
		return
	}
	if quoted := len(p.text) > 30 && d.dossier.holds(p.text); !quoted && (declinePattern().MatchString(p.text) || d.declined && insteadPattern().MatchString(p.text)) {
		d.remark(raw, p)
		return
	} else if !quoted && chatterPattern().MatchString(p.text) || d.dossier.isQuestion(p.text) {
		return
	}
	if !judge.IsYesOrNo(p.text) && judge.Plain(p.text, "") && !leadsIn(p.text) && !d.dossier.holds(strings.TrimRight(p.text, ".")) {
		return // it claims nothing: "The sources are [1] and [2]."
	}
	if leadsIn(p.text) {
		d.introduce(p)
	} else {
		d.keep(d.check(p, ""))
	}
}
