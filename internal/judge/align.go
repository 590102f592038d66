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
	from    []int // their units
	lacks   []int // for each source, how many of the claim's names and figures it has not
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
	a.from = units
	for _, u := range units {
		source, lacks := m.slots(m.units[u].tokens), 0
		for i := range a.own {
			if own := &a.own[i]; own.kind == nameSlot || own.kind == figureSlot {
				at, ok := m.index[own.tokens[len(own.tokens)-1].key]
				if ok && !m.has(at, u) {
					lacks++
				}
			}
		}
		a.sources, a.lacks = append(a.sources, source), append(a.lacks, lacks)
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
		x, y := &own.tokens[0], &source.tokens[0]
		return source.kind == figureSlot && sameFigure(x, y, a.hedged) && (x.figure.unit == y.figure.unit || x.figure.unit == "" || y.figure.unit == "")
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

// contest is how the evidence divides over one slot of the claim.
type contest struct {
	pro, con float64 // the best likeness of a slot that bears it out, or -1; and of one against it
	rival    *slot   // the one against it
	exact    float64 // the likeness of a perfect copy
	witness  float64 // the best cover of the claim by another sentence than the rival's that bears it out
}

// contest weighs own[i]. side gives +1 for a slot that bears it out, -1 for one against it.
func (a *alignment) contest(i int, side func(source []slot, j int) int) contest {
	c := contest{pro: -1, exact: a.likeness(i, a.own, i)}
	spare, against := 0, -1
	if kind := a.own[i].kind; kind == nameSlot || kind == figureSlot {
		spare = 1
	}
	var witnesses []int
	for k, source := range a.sources {
		// A sentence of the same build about other things says nothing against the claim.
		other := a.lacks[k] > spare && slices.Min(a.lacks) < a.lacks[k]-spare
		for j := range source {
			if s := side(source, j); s > 0 {
				c.pro, witnesses = max(c.pro, a.likeness(i, source, j)), append(witnesses, a.from[k])
			} else if s < 0 && !other {
				if like := a.likeness(i, source, j); like > c.con {
					c.con, c.rival, against = like, &source[j], a.from[k]
				}
			}
		}
	}
	for _, u := range witnesses {
		if u != against && c.con > c.pro {
			c.witness = max(c.witness, a.tells(u))
		}
	}
	return c
}

// lost reports whether the slot against wins, with a likeness of at least bar.
func (c contest) lost(bar float64) bool { return c.con >= bar && c.con > c.pro && c.witness < 0.99 }

// object returns an objection, which is final if sure is set and the claim is,
// around that place, a copy of the sentence against it.
func (c contest) object(sure bool, rule, format string, args ...any) *objection {
	o := doubt(rule, format, args...)
	if sure && c.con >= 2 && c.witness < 0.85 && (c.con == c.exact || c.con >= c.pro+1 && c.con >= 0.8*c.exact) {
		o.ceiling, o.rule = Unsupported, rule+" in a copy"
	}
	return o
}

// tells returns how much of the claim a unit says, with what it refers back to;
// or 0 if it has by itself less than half of the claim's plain words.
func (m *match) tells(u int) float64 {
	has, all := 0.0, 0.0
	for i, t := range m.terms {
		if !t.name && !t.maybe && t.figure == nil {
			if all += t.weight; m.has(i, u) {
				has += t.weight
			}
		}
	}
	if 2*has < all {
		return 0
	}
	return m.cover(m.withAntecedent(u)...)
}

// withAntecedent returns a unit, and the one before it if it refers back to that.
func (m *match) withAntecedent(u int) []int {
	if u > m.passages[m.units[u].passage].first && !m.isRow(u) && slices.ContainsFunc(m.units[u].tokens, refersBack) {
		return []int{u, u - 1}
	}
	return []int{u}
}

func spelt(s *slot) string {
	var words []string
	for _, t := range s.tokens {
		if words = append(words, t.word); t.figure != nil {
			return t.figure.spelling
		}
	}
	return strings.Join(words, " ")
}
