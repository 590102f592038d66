package judge

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// displaced objects to a name or figure that stands where the source has another.
func (a *alignment) displaced() (first *objection) {
	bar := 3.5 // the freer the wording, the more alike the surroundings must be
	if len(a.terms) <= 6 || a.phrasing(a.pairs(), a.chosen[:min(len(a.chosen), 2)]...) >= 0.5 {
		bar = 2
	}
	for i := range a.own {
		own := &a.own[i]
		if own.kind != nameSlot && own.kind != figureSlot {
			continue
		}
		c := a.contest(i, func(source []slot, j int) int {
			switch {
			case a.same(own, &source[j]):
				return 1
			case source[j].kind != own.kind || !oneSort(&own.tokens[0], &source[j].tokens[0]) && a.likeness(i, source, j) < 4 || own.kind == nameSlot && a.listed(own, source, j):
				return 0
			}
			return -1
		})
		if c.lost(bar) && (c.con > c.pro+0.5 || c.con >= min(4, c.exact)) {
			o := c.object(a.surelyOther(own, c.rival), "displaced", "the source has %q where this has %q", spelt(c.rival), a.spelling(own.tokens...))
			if o.ceiling == Unsupported {
				return o
			}
			first = cmp.Or(first, o)
		}
	}
	return first
}

// surelyOther reports whether two names or figures cannot be two ways to put one thing.
func (a *alignment) surelyOther(own, rival *slot) bool {
	if own.kind == figureSlot {
		x, y := own.tokens[0].figure, rival.tokens[0].figure
		converted := x.unit != y.unit && x.value != y.value
		return !converted && !(a.hedged && math.Abs(x.value-y.value) <= y.value/10 && !own.tokens[0].isYear())
	}
	return !slices.ContainsFunc(own.tokens, func(t token) bool {
		return !a.terms[a.index[t.key]].name || acronym(&t) != "" || within([]token{t}, rival.tokens)
	}) && acronym(&rival.tokens[0]) == ""
}

// borrowed objects to a name or figure that comes from elsewhere, when one sentence
// has the rest of the claim and another name or figure that the claim lacks.
func (a *alignment) borrowed() *objection {
	u := a.chosen[0]
	if len(a.terms) > 8 && !a.isRow(u) || len(a.withAntecedent(u)) > 1 || slices.ContainsFunc(a.chosen, func(u int) bool { return a.tells(u) > 0.99 }) {
		return nil
	}
	for i := range a.own {
		own := &a.own[i]
		if own.kind != nameSlot && own.kind != figureSlot || own.kind == figureSlot && own.tokens[0].figure.spelt || own.tokens[0].isYear() && a.words > pageWords {
			continue
		}
		weight, here := 0.0, false
		for _, t := range own.tokens {
			if at, ok := a.index[t.key]; ok {
				weight, here = weight+a.terms[at].weight, here || a.has(at, u)
			}
		}
		if here || a.total-weight < 1 || a.cover(u)*a.total < 0.8*(a.total-weight) {
			continue
		}
		for j := range a.sources[0] {
			s := &a.sources[0][j]
			if s.kind == own.kind && !s.tokens[0].stop && oneSort(&own.tokens[0], &s.tokens[0]) && !slices.ContainsFunc(a.own, func(o slot) bool { return a.same(&o, s) }) {
				return doubt("borrowed", "the source says this of %q, not of %q", spelt(s), a.spelling(own.tokens...))
			}
		}
	}
	return nil
}

func refersBack(t token) bool {
	return t.stop && slices.Contains([]string{"he", "she", "his", "her", "its", "they", "their"}, t.folded) || t.opens && (t.folded == "it" || t.folded == "this")
}

// oneSort reports whether two names or figures are of one sort: months, years or neither.
func oneSort(a, b *token) bool { return (a.month > 0) == (b.month > 0) && a.isYear() == b.isYear() }

// listed reports whether source[j] is in a list with own, so that their order means nothing.
func (a *alignment) listed(own *slot, source []slot, j int) bool {
	found, joined := false, false
	for _, step := range [2]int{-1, 1} {
		for y := j + step; source[y].kind != edgeSlot; y += step {
			if key := source[y].key(); key == "and" || key == "or" {
				joined = true
			} else if source[y].kind != nameSlot && key != "the" || source[y].kind == nameSlot && source[y].tokens[0].bracketed {
				break
			}
			found = found || a.same(own, &source[y])
		}
	}
	return found && joined
}

// negated objects to a word that is denied in the claim and not in the source, or the reverse.
func (a *alignment) negated() *objection {
	for i := 1; i < len(a.own); i++ {
		own := &a.own[i]
		if own.kind != edgeSlot && own.tokens[0].stop {
			continue
		}
		c := a.contest(i, func(source []slot, j int) int {
			switch {
			case j == 0 || !a.same(own, &source[j]):
				return 0
			case own.negated == source[j].negated:
				return 1
			case own.negated && a.movedFrom(source, j, a.own), !own.negated && a.movedFrom(a.own, i, source):
				return 0
			}
			return -1
		})
		if c.lost(1.5) || c.lost(1) && (len(a.terms) <= 4 || own.negated) {
			return c.object(true, "negation", "it and the source differ by a negation")
		}
	}
	for i := range a.own {
		if a.own[i].negated && !a.denied(&a.own[i]) {
			return doubt("lone negation", "it has a negation that the source has not")
		}
	}
	if u := a.units[a.chosen[0]]; a.cover(a.chosen[0]) > 0.8 {
		source := u.span.Of(a.passages[u.passage].Text)
		if strayNegation(a.claim.Text, source) || strayNegation(source, a.claim.Text) {
			return doubt("negation", "it and the source differ by a negation")
		}
	}
	return nil
}

// denied reports whether the evidence has some denial near a word that the claim
// negates, or, if it lacks the word, in one of the best sentences.
func (a *alignment) denied(own *slot) bool {
	denies := func(s slot) bool {
		return s.negated || slices.ContainsFunc(s.tokens, func(t token) bool { return t.denial || strings.ContainsAny(t.word, wideNegations) })
	}
	found := false
	for _, source := range a.sources {
		for j := range source {
			if own.kind == edgeSlot || !a.same(own, &source[j]) {
				continue
			}
			found = true
			if slices.ContainsFunc(source[max(0, j-6):min(j+4, len(source))], denies) ||
				slices.ContainsFunc(source, func(s slot) bool { return s.negated && !a.uses(&s) }) {
				return true
			}
		}
	}
	return !found && slices.ContainsFunc(a.sources[:min(len(a.chosen), 2)], func(source []slot) bool { return slices.ContainsFunc(source, denies) })
}

// uses reports whether the claim has a word of the evidence anywhere.
func (a *alignment) uses(s *slot) bool {
	return slices.ContainsFunc(a.own, func(o slot) bool { return o.key() == s.key() })
}

// movedFrom reports whether plain, which has no negation at slot j, has one just
// before it that other lacks there: the same denial, worded another way.
func (a *alignment) movedFrom(plain []slot, j int, other []slot) bool {
	for y := max(1, j-6); y < j; y++ {
		if s := &plain[y]; (s.negated || s.tokens[0].denial) &&
			!slices.ContainsFunc(other, func(o slot) bool { return o.key() == s.key() && o.negated == s.negated }) {
			return true
		}
	}
	return false
}

const wideNegations = "不没沒未无無非"

// strayNegation reports whether Chinese text has a negation between characters
// that stand side by side in the other text.
func strayNegation(s, other string) bool {
	if !strings.ContainsAny(s, wideNegations) {
		return false
	}
	runes := []rune(s)
	for i, r := range runes {
		if strings.ContainsRune(wideNegations, r) {
			for end := i + 1; end <= min(i+2, len(runes)-1); end++ { // 不, 没有
				left, right := string(runes[max(0, i-2):i]), string(runes[end:min(end+2, len(runes))])
				if strings.Contains(other, left+right) && !strings.Contains(other, left+string(runes[i:end])+right) {
					return true
				}
			}
		}
	}
	return false
}

// reversed objects to a word that stands where the source has its opposite.
func (a *alignment) reversed() *objection {
	v := vocabulary()
	for i := range a.own {
		own := &a.own[i]
		if own.kind == edgeSlot {
			continue
		}
		t := &own.tokens[0]
		c := a.contest(i, func(source []slot, j int) int {
			s := &source[j]
			switch {
			case s.kind == edgeSlot:
			case s.key() == t.key:
				return 1
			case s.negated != own.negated && !t.stop && !s.tokens[0].stop:
			case v.polar[t.key] && v.opposites[[2]string{t.key, s.key()}], undoes(t, &s.tokens[0]), undoes(&s.tokens[0], t),
				t.unit != "" && s.tokens[0].unit != "" && t.unit != s.tokens[0].unit:
				return -1
			}
			return 0
		})
		if c.lost(2) || c.lost(0.5) && c.pro < 0 && !a.uses(c.rival) {
			return c.object(true, "opposite", "the source has %q where this has %q", spelt(c.rival), a.spelling(own.tokens...))
		}
	}
	return nil
}

// undoes reports whether a is b with a prefix such as "un".
func undoes(a, b *token) bool {
	prefix, ok := strings.CutSuffix(a.folded, b.folded)
	return ok && len(b.folded) > 3 && slices.Contains([]string{"un", "in", "im", "il", "ir", "non", "dis"}, prefix)
}
