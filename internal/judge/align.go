package judge

import (
	"slices"
	"strings"
)

// slot is a place in a sentence: a word, a figure, or a whole name.
type slot struct {
	tokens  []token
	kind    slotKind
	negated bool // a negation stands between it and the word before
}

type slotKind uint8

const (
	wordSlot slotKind = iota
	nameSlot
	figureSlot
	edgeSlot // before the first word or after the last
)

func (s *slot) key() string {
	if s.kind == edgeSlot {
		return ""
	}
	return s.tokens[0].key
}

// alignment sets a claim beside the sentences that it follows. Its rules compare
// what stands in like surroundings, so they are silent on a free paraphrase.
type alignment struct {
	*match
	own     []slot
	sources [][]slot
	hedged  bool
}

func (m *match) align() *alignment {
	a := &alignment{match: m, own: m.slots(m.tokens), hedged: hedges(m.claim.Text)}
	units := m.around()
	// A sentence that is nearly as good as the best may be the one that was changed.
	best := m.cover(m.chosen[0])
	for u := 0; u < len(m.units) && len(units) < 12; u++ {
		if len(m.hits[u]) > 0 && !slices.Contains(units, u) && m.cover(u) >= 0.7*best {
			units = append(units, u)
		}
	}
	for _, u := range units {
		a.sources = append(a.sources, m.slots(m.units[u].tokens))
	}
	return a
}

func (m *match) slots(tokens []token) []slot {
	slots := append(make([]slot, 0, len(tokens)+2), slot{kind: edgeSlot})
	negated := false
	for i := range tokens {
		t := &tokens[i]
		s := slot{tokens: tokens[i : i+1]}
		switch last := &slots[len(slots)-1]; {
		case isNegation(tokens, i):
			negated = !negated || tokens[i-1].folded == "neither" || t.folded == "nor" || t.parted
			continue
		case t.folded == "do" || t.folded == "does" || t.folded == "did":
			continue
		case t.figure != nil:
			s.kind = figureSlot
		case t.stop || !m.isName(t):
		case last.kind == nameSlot && !t.parted && last.tokens[len(last.tokens)-1].end == tokens[i-1].end && t.month+tokens[i-1].month == 0 && !strings.HasSuffix(tokens[i-1].folded, "'s"):
			last.tokens = tokens[i-len(last.tokens) : i+1]
			continue
		default:
			s.kind = nameSlot
		}
		if !t.stop {
			s.negated, negated = negated, false
		}
		slots = append(slots, s)
	}
	return append(slots, slot{kind: edgeSlot, negated: negated})
}

func isNegation(tokens []token, i int) bool {
	if !tokens[i].negation || i+1 == len(tokens) {
		return tokens[i].negation
	}
	next := &tokens[i+1]
	return next.folded != "only" && next.folded != "matter" && (next.figure == nil || tokens[i].word != "No") // "not only", "No. 1"
}

func (m *match) isName(t *token) bool {
	if i, ok := m.index[t.key]; ok && t.opens {
		return m.terms[i].name || m.terms[i].maybe
	}
	return t.capital && (!t.opens || !ordinary(t))
}

// likeness counts the slots on either side of own[i] and source[j] that agree, with
// any name like any other. A function word or the sentence's edge counts half.
func (a *alignment) likeness(i int, source []slot, j int) float64 {
	sum := 0.0
	for _, step := range [2]int{-1, 1} {
		for x, y := i+step, j+step; x >= 0 && y >= 0 && x < len(a.own) && y < len(source) && (x-i)*step <= 8; x, y = x+step, y+step {
			p, q := &a.own[x], &source[y]
			switch {
			case p.kind == edgeSlot && q.kind == edgeSlot:
				sum += 0.5
				continue
			case p.kind == edgeSlot || q.kind == edgeSlot:
			case p.key() == q.key() && !p.tokens[0].stop:
				sum++
				continue
			case p.key() == q.key(), p.kind == q.kind && p.kind != wordSlot:
				sum += 0.5
				continue
			}
			break
		}
	}
	return sum
}

// same reports whether a slot of the evidence holds what a slot of the claim does.
func (a *alignment) same(own, source *slot) bool {
	switch {
	case source.kind == edgeSlot || own.kind == edgeSlot:
		return own.kind == source.kind
	case own.kind == figureSlot:
		return source.kind == figureSlot && sameFigure(&own.tokens[0], &source.tokens[0], a.hedged)
	case own.kind == wordSlot:
		return slices.ContainsFunc(source.tokens, func(t token) bool { return t.key == own.key() })
	}
	return within(own.tokens, source.tokens) || source.kind == nameSlot && within(source.tokens, own.tokens)
}

// within reports whether the words of one name are all in another, or are its initials.
func within(part, whole []token) bool {
	if len(part) > 1 && acronym(&part[0]) != "" && within(part[:1], whole) { // U.S. Supreme Court
		return within(part[1:], whole)
	}
	initials := false
	if letters := acronym(&part[0]); letters != "" && len(part) == 1 {
		eachInitials(whole, func(s string, _ []token) { initials = initials || s == letters })
	}
	return initials || !slices.ContainsFunc(part, func(p token) bool {
		return !slices.ContainsFunc(whole, func(w token) bool { return p.key == w.key || len(p.key) > 3 && akin(&p, &w) })
	})
}

// contest returns the best likeness to own[i] of a slot that bears it out, and of
// one that goes against it. side gives +1 for the first kind, -1 for the second.
func (a *alignment) contest(i int, side func(source []slot, j int) int) (pro, con float64, rival *slot) {
	pro = -1
	for _, source := range a.sources {
		for j := range source {
			if s := side(source, j); s > 0 {
				pro = max(pro, a.likeness(i, source, j))
			} else if s < 0 {
				if like := a.likeness(i, source, j); like > con {
					con, rival = like, &source[j]
				}
			}
		}
	}
	return pro, con, rival
}

func spelt(s *slot) string {
	var words []string
	for _, t := range s.tokens {
		words = append(words, t.word)
	}
	return strings.Join(words, " ")
}

// displaced objects to a name or figure that stands where the source has another.
func (a *alignment) displaced() *objection {
	bar := 3.5 // the freer the wording, the more alike the surroundings must be
	if len(a.terms) <= 6 || a.phrasing(a.pairs(), a.chosen[:min(len(a.chosen), 2)]...) >= 0.5 {
		bar = 2
	}
	for i := range a.own {
		own := &a.own[i]
		if own.kind != nameSlot && own.kind != figureSlot {
			continue
		}
		pro, con, rival := a.contest(i, func(source []slot, j int) int {
			switch {
			case a.same(own, &source[j]):
				return 1
			case source[j].kind != own.kind || !oneSort(&own.tokens[0], &source[j].tokens[0]) && a.likeness(i, source, j) < 4 || own.kind == nameSlot && a.listed(own, source, j):
				return 0
			}
			return -1
		})
		if con >= bar && con > pro+0.5 || con >= 4 && con > pro {
			return doubt("displaced", "the source has %q where this has %q", spelt(rival), a.spelling(own.tokens...))
		}
	}
	return nil
}

// borrowed objects to a name or figure that comes from elsewhere, when one sentence
// has the rest of the claim and another name or figure that the claim lacks.
func (a *alignment) borrowed() *objection {
	u := a.chosen[0]
	if len(a.terms) > 8 && !a.isRow(u) || u > a.passages[a.units[u].passage].first && !a.isRow(u) && slices.ContainsFunc(a.units[u].tokens, refersBack) {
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
		pro, con, _ := a.contest(i, func(source []slot, j int) int {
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
		if con >= 1.5 && con > pro || con >= 1 && con > pro && (len(a.terms) <= 4 || own.negated) {
			return doubt("negation", "it and the source differ by a negation")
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
			if own.kind != edgeSlot && a.same(own, &source[j]) {
				if found = true; slices.ContainsFunc(source[max(0, j-6):min(j+4, len(source))], denies) {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(a.sources[:min(len(a.chosen), 2)], func(source []slot) bool {
		return slices.ContainsFunc(source, func(s slot) bool { return denies(s) && (!found || s.negated && !slices.ContainsFunc(a.own, func(o slot) bool { return o.key() == s.key() })) })
	})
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
		pro, con, rival := a.contest(i, func(source []slot, j int) int {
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
		if con >= 2 && con > pro || con >= 0.5 && pro < 0 && !slices.ContainsFunc(a.own, func(o slot) bool { return o.key() == rival.key() }) {
			return doubt("opposite", "the source has %q where this has %q", spelt(rival), a.spelling(own.tokens...))
		}
	}
	return nil
}

// undoes reports whether a is b with a prefix such as "un".
func undoes(a, b *token) bool {
	prefix, ok := strings.CutSuffix(a.folded, b.folded)
	return ok && len(b.folded) > 3 && slices.Contains([]string{"un", "in", "im", "il", "ir", "non", "dis"}, prefix)
}
