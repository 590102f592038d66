package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A title or a neighbouring sentence may be what supports a claim. The place
// that words led to is then a poor quotation, as the reader sees it alone.

// requote gives a supported claim a quotation that the checker finds enough by itself, if its own has few of its words.
func (j *Judge) requote(ctx context.Context, s *search, f Finding) Finding {
	const tries = 3
	if f.Verdict != Supported {
		return f
	}
	quoted := ""
	for _, b := range f.Backing {
		quoted += b.Quote + "\n"
	}
	if s.share(credits(s.terms, tokenize(quoted, s.language))) >= closeCover {
		return f
	}
	better := slices.DeleteFunc(slices.Clone(s.ranked), func(p *place) bool { return s.share(p.own) < bearsCover || p.isRow() || s.differs(p.passage) })
	if !slices.ContainsFunc(better, func(p *place) bool { return !strings.Contains(quoted, strings.TrimSpace(p.text())) }) {
		return f
	}
	slices.SortStableFunc(better, func(a, b *place) int {
		return cmp.Or(cmp.Compare(s.specifics(b), s.specifics(a)), cmp.Compare(s.share(b.own), s.share(a.own)))
	})
	for _, p := range better[:min(len(better), tries)] {
		bare := premise{[]*place{p}, sentence(p.text())}
		if readings := j.ask(ctx, s, bare); readings != nil && readings[0].Entailed >= sureEntailment && s.veto(s.premise(0, p)) == nil {
			f.Backing = s.backing(bare.places)
			break
		}
	}
	return f
}

// specifics counts the claim's names and figures that a place has itself.
func (s *search) specifics(p *place) (n int) {
	for i, t := range s.terms {
		if t.weight > 1 && p.own[i] > 0 {
			n++
		}
	}
	return n
}
