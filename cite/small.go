package cite

import (
	"context"
	"slices"
	"strings"

	"github.com/forage/forage/internal/judge"
	"github.com/forage/forage/internal/rank"
	"github.com/forage/forage/internal/text"
)

// aloneBytes is the length from which a sentence is quoted without those around it.
const aloneBytes = 80

// Writer says who writes a draft.
type Writer struct {
	// Small means that a sentence is supported only if one sentence of the evidence states it.
	Small bool
	// Quote leaves out a small writer's doubtful sentences, which are otherwise marked,
	// and quotes the source that its answer comes from.
	Quote bool
}

// DraftBy is like [Dossier.Draft], for a known writer.
func (d *Dossier) DraftBy(ctx context.Context, w Writer) *Draft {
	draft := d.Draft(ctx)
	draft.small, draft.quoting = w.Small, w.Small && w.Quote
	return draft
}

// admit takes a checked sentence or row. Where [Writer.Quote] applies and an answer does
// not carry its own proof, the source's words follow it or stand in its place.
func (d *Draft) admit(it *item) {
	if !d.quoting {
		d.keep(it)
		return
	}
	if len(d.items) == 0 && it.Verdict == Supported && !rank.AsksOneFact(d.dossier.question) {
		// Told to copy, the model may begin with a sentence that is true and no answer.
		if best := d.dossier.quotations(); len(best) > 0 && !it.restsOn(best[0]) {
			d.quote(best[0])
		}
	}
	opens, bare := len(d.items) == 0, len(text.Terms(it.Text)) <= 3 && strings.Count(it.Text, " ") < 3
	switch {
	case it.Verdict == Unclear && !it.unjudged && (!opens || !bare):
		it.Verdict, it.Score = Unsupported, 0.19
	case it.Verdict != Supported || opens:
	case pronounPattern().MatchString(it.Text) && !d.followsOn(it):
		it.Verdict, it.Score, it.Reason = Unsupported, 0.19, "it refers to something that the report does not say"
	case d.shows(it.Text) || d.dossier.beside(it.Evidence[0]-1) || !d.ties(it.Text):
		d.strays++
		return
	}
	if d.strays++; it.Verdict != Unsupported {
		d.strays = 0
	}
	d.keep(it)
	if opens && !d.declined && (it.Verdict != Supported || bare || judge.Plain(it.Text, d.dossier.question)) {
		d.quoteFor(it.Text)
	}
}

// followsOn reports whether a sentence goes on from the last one, and from the same source.
func (d *Draft) followsOn(it *item) bool {
	last, evidence := d.items[len(d.items)-1], d.dossier.evidence
	return last.Verdict != Unsupported && len(last.Evidence) > 0 && evidence[last.Evidence[0]-1].Source == evidence[it.Evidence[0]-1].Source
}

// shows reports whether a kept sentence has nearly all of these words.
func (d *Draft) shows(words string) bool {
	terms := text.Terms(words)
	return slices.ContainsFunc(d.items, func(it *item) bool {
		return it.Verdict != Unsupported && 100*len(among(terms, text.Terms(it.Text))) >= 85*len(terms)
	})
}

// ties reports whether words go on from the last sentence, or share a word with the question
// or two with the answer so far. A page may hold several stories under one title.
func (d *Draft) ties(words string) bool {
	terms := text.Terms(words)
	return pronounPattern().MatchString(words) || len(among(d.dossier.asked(), terms)) > 0 || slices.ContainsFunc(d.items, func(it *item) bool {
		return it.Verdict != Unsupported && len(among(terms, text.Terms(it.Text))) > 1
	})
}

// beside reports whether a passage, with its title, has at most half as much of the
// question as the best has. A small model lists such facts as if they belonged to the answer.
func (d *Dossier) beside(i int) bool {
	asked := d.asked()
	bears := make([]int, len(d.passages))
	for n, p := range d.passages {
		bears[n] = len(among(asked, text.Terms(p.Doc.Title+"\n"+p.Heading+"\n"+p.Text)))
	}
	return slices.Max(bears) > 3 && 2*bears[i] <= slices.Max(bears)
}

// quoteFor quotes the sentence that a fact comes from, or else the best passage.
func (d *Draft) quoteFor(answer string) {
	from, ok := d.dossier.corpus().Pointed(judge.Claim{Text: answer, Question: d.dossier.question})
	if !ok || !rank.AsksOneFact(d.dossier.question) {
		if best := d.dossier.quotations(); len(best) > 0 && !d.cites(best[0]) {
			d.quote(best[0])
		}
		return
	}
	p := d.dossier.passages[from.Passage]
	p.Best = from.Quote
	shape := shapeOf(p.Doc)
	words, best := shape.excerpt(p, d.dossier.asked())
	if len(best) >= aloneBytes && !pronounPattern().MatchString(best) && endsSentence(strings.TrimRight(best, `"”’)`)) && !strings.Contains(best, cellBreak) {
		words = best
	}
	d.quote(shape.quotation(from.Passage, words, best))
}

// Fill adds quotations to a small model's closed draft, until it shows n sentences or the
// [Dossier.Brief] has no more. An answer that is in doubt always gets the brief's first.
// It does nothing unless [Writer.Quote] applies, or if the model only declined.
func (d *Draft) Fill(n int) {
	if !d.quoting || len(d.items) == 0 || d.declined && d.Answer().Kept() == 0 {
		return
	}
	for i, s := range d.dossier.quotations() {
		wanted := i == 0 && d.items[0].Verdict != Supported || d.Answer().Kept() < n && !d.dossier.beside(s.Evidence[0]-1)
		if wanted && !d.cites(s) {
			d.quote(s)
		}
	}
}

// cites reports whether a kept sentence rests on the best part of a quotation.
func (d *Draft) cites(s Sentence) bool {
	return d.shows(s.Quote) || slices.ContainsFunc(d.items, func(it *item) bool { return it.restsOn(s) })
}

func (it *item) restsOn(s Sentence) bool {
	return it.Verdict == Supported && it.Evidence[0] == s.Evidence[0] && (it.Quoted || strings.Contains(s.Quote, it.Quote) || strings.Contains(it.Quote, s.Quote))
}

func (d *Draft) quote(s Sentence) { d.keep(&item{Sentence: s, block: &block{kind: quoteBlock}}) }
