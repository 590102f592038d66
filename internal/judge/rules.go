package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const pageWords = 500 // so much text is a page, whose date stands apart

// Derived is the rule on a figure that was worked out from the evidence's.
const Derived = "derived"

// objection is why a claim cannot be called supported, however many of its words are found.
type objection struct {
	ceiling      Verdict
	rule, reason string
}

func doubt(rule, format string, args ...any) *objection {
	return &objection{Unclear, rule, fmt.Sprintf(format, args...)}
}

// object returns the gravest objection to the claim.
func (m *match) object() objection {
	worst := objection{ceiling: Supported}
	for i := range m.terms {
		if o := m.absent(&m.terms[i]); o != nil && (worst.ceiling == Supported || o.ceiling == Unsupported && worst.ceiling == Unclear) {
			worst = *o
		}
	}
	if worst.ceiling == Unsupported || len(m.chosen) == 0 {
		return worst
	}
	a := m.align()
	for _, rule := range []func() *objection{a.displaced, m.misunit, m.miscounted, a.negated, a.reversed, m.apart, a.borrowed, m.offTopic, a.rivalled, m.restated, m.deniedClause, m.scattered, m.unbacked, m.loose} {
		if o := rule(); o != nil && o.ceiling == Unsupported {
			return *o
		} else if o != nil && worst.ceiling == Supported {
			worst = *o
		}
	}
	return worst
}

// spelling returns a run of the claim's tokens as they are written.
func (m *match) spelling(run ...token) string { return m.claim.Text[run[0].start:run[len(run)-1].end] }

// absent objects to a figure or a name that no evidence holds.
func (m *match) absent(t *term) *objection {
	if t.found > 0 {
		return nil
	}
	lacks := fmt.Sprintf("no source has %q", m.spelling(*t.token))
	switch {
	case t.figure != nil && t.figure.spelt && t.figure.value < 3 && t.folded != "two" && t.figure.unit == "" && t.folded != "twice":
		return nil // "first" and "second" often only order a text
	case t.figure != nil && m.derived(t):
		return doubt(Derived, "%s seems to be worked out from the sources' figures", m.spelling(*t.token))
	case t.figure != nil && t.figure.spelt && t.figure.value < 13 && t.figure.unit == "": // the writer may have counted
		return doubt("count", "%s", lacks)
	case t.asked && (t.figure != nil || t.name):
		return doubt("asked", "%s", lacks)
	case t.figure != nil:
		return &objection{Unsupported, "figure", lacks}
	case t.name && m.partOfKnownName(t):
		return doubt("part of a name", "%s", lacks)
	case t.name:
		return &objection{Unsupported, "name", lacks}
	case t.maybe && m.language != german+1:
		return doubt("opening name", "%s", lacks)
	}
	return nil
}

// partOfKnownName reports whether a word is a title or a first name before a name that is found.
func (m *match) partOfKnownName(t *term) bool {
	for i := range m.tokens {
		if m.tokens[i].key != t.key || t.month > 0 {
			continue
		}
		for j := i + 1; j < len(m.tokens) && m.tokens[j].capital && !m.tokens[j].parted; j++ {
			if at, ok := m.index[m.tokens[j].key]; ok && m.terms[at].found > 0 {
				return true
			}
		}
	}
	return false
}

func (m *match) lacksLargeFigure() bool {
	return slices.ContainsFunc(m.terms, func(t term) bool {
		return t.figure != nil && t.found == 0 && !t.asked && t.figure.value > 31 && (t.isYear() || t.figure.unit == "percent") && !m.derived(&t)
	})
}

// derived reports whether the claim says that it compares or adds, and a figure
// is the sum, difference or ratio of two in the sentences that back it.
func (m *match) derived(t *term) bool {
	const cues = " total combined together altogether sum difference more less fewer older younger longer shorter taller higher lower larger " +
		"smaller later earlier after before apart times twice increase decrease increased decreased rose fell grew gap age aged old lasted for by "
	if t.isYear() || !slices.ContainsFunc(m.tokens, func(t token) bool { return strings.Contains(cues, " "+t.folded+" ") }) {
		return false
	}
	var given []*token
	for _, u := range m.around() {
		for i := range m.units[u].tokens {
			if g := &m.units[u].tokens[i]; g.figure != nil && !g.stop && len(given) < 16 {
				given = append(given, g)
			}
		}
	}
	f := t.figure
	near := func(x float64) bool { return math.Abs(x-f.value) <= min(f.step/2, f.value/50) }
	for i, x := range given {
		for _, y := range given[:i] {
			a, b := max(x.figure.value, y.figure.value), min(x.figure.value, y.figure.value)
			switch {
			case x.figure.unit != y.figure.unit || x.isYear() != y.isYear() || a == b:
			case x.isYear():
				if f.unit != "percent" && (a-b == f.value || a-b-1 == f.value) {
					return true
				}
			case near(a + b), near(a - b), f.unit == "" && near(a/b), f.unit == "percent" && (near(100*b/a) || near(100*(a-b)/b) || near(100*(a-b)/a)):
				return true
			}
		}
	}
	return false
}

// around returns the chosen units and the neighbours of the best.
func (m *match) around() []int {
	units := slices.Clone(m.chosen)
	for i := 0; i < 2 && len(m.chosen) > 0; i++ {
		u, p := m.chosen[0]+2*i-1, m.passages[m.units[m.chosen[0]].passage]
		if u >= p.first && u < p.end && !slices.Contains(units, u) {
			units = append(units, u)
		}
	}
	return units
}

// misunit objects to a figure that the evidence has only with another unit or sign.
func (m *match) misunit() *objection {
	hedged := hedges(m.claim.Text)
	for i := range m.tokens {
		t := &m.tokens[i]
		if t.figure == nil {
			continue
		}
		agrees, differs := false, false
		for _, u := range m.around() {
			for j := range m.units[u].tokens {
				if g := &m.units[u].tokens[j]; g.figure != nil && sameFigure(t, g, hedged) {
					same := t.figure.negative == g.figure.negative && (t.figure.unit == "" || t.figure.unit == g.figure.unit)
					agrees, differs = agrees || same, differs || !same && (g.figure.unit != "" || t.figure.negative != g.figure.negative || counts(m.units[u].tokens[j+1:]) && t.figure.unit != "year")
				}
			}
		}
		if differs && !agrees {
			return doubt("unit", "the source gives %q with another unit or sign", m.spelling(*t))
		}
	}
	return nil
}

// miscounted objects to "3 percent" or "March 4" where the best sentences have
// "5 percent" or "March 2", and the evidence has the claim's figure only for something else.
func (m *match) miscounted() *objection {
	hedged := hedges(m.claim.Text)
	for i := range m.tokens {
		t := &m.tokens[i]
		of := measures(m.tokens, i)
		if of == "" {
			continue
		}
		var rival *token
		agrees := false
		for u := range m.units {
			tokens := m.units[u].tokens
			for j := 0; j < len(tokens) && len(m.hits[u]) > 0; j++ {
				g, rank := &tokens[j], slices.Index(m.chosen, u)
				switch {
				case g.figure == nil:
				case sameFigure(t, g, hedged):
					agrees = agrees || rank == 0 || measures(tokens, j) == of
				case rank == 0 && measures(tokens, j) == of:
					rival = g
				}
			}
		}
		if rival != nil && !agrees {
			return doubt("miscounted", "the source has %q where this has %q", rival.figure.spelling, t.figure.spelling)
		}
	}
	return nil
}

// measures returns what the figure at i is of: its unit, its month, or the word after it.
func measures(tokens []token, i int) string {
	t := &tokens[i]
	switch {
	case t.figure == nil || t.stop || t.isYear():
		return ""
	case t.figure.unit != "":
		return t.figure.unit
	case i > 0 && tokens[i-1].month > 0 && !t.parted:
		return tokens[i-1].key
	case i+1 < len(tokens) && !tokens[i+1].stop && !tokens[i+1].parted && tokens[i+1].figure == nil:
		return tokens[i+1].key
	}
	return ""
}

// counts reports whether the words after a figure name what it counts.
func counts(after []token) bool {
	return len(after) > 0 && !after[0].parted && !after[0].stop && !after[0].capital && after[0].figure == nil && strings.HasSuffix(after[0].folded, "s")
}

// apart objects to a figure that the evidence gives only for something else: its
// sentence has next to nothing of the rest of the claim.
func (m *match) apart() *objection {
	for i, t := range m.terms {
		if t.figure == nil || t.figure.spelt || len(m.terms) < 2 || t.isYear() && m.words > pageWords && len(m.terms) > 5 {
			continue
		}
		near := false
		for u := 0; u < len(m.units) && !near; u++ {
			if !m.has(i, u) {
				continue
			}
			units := []int{u}
			if tokens := m.units[u].tokens; u > m.passages[m.units[u].passage].first && (tokens[0].stop || len(tokens) < 5) && !m.isRow(u) {
				units = append(units, u-1) // it may go on about the same thing
			}
			near = m.cover(units...)*m.total-t.weight >= min(0.7, m.total-t.weight-0.01)
		}
		if !near {
			return doubt("apart", "the sources give %q for something else", m.spelling(*t.token))
		}
	}
	return nil
}

// scattered objects to a short claim whose words are gathered from several
// sentences, with no two of them side by side.
func (m *match) scattered() *objection {
	if len(m.terms) <= 6 && m.cover(m.withAntecedent(m.chosen[0])...) < 0.7*m.cover(m.chosen...) && m.phrasing(m.pairs(), m.chosen...) < 0.2 {
		return doubt(scattered, "the sources have its words, but not together")
	}
	return nil
}

const scattered = "scattered"

func (m *match) isRow(u int) bool {
	return strings.Contains(m.units[u].span.Of(m.passages[m.units[u].passage].Text), " | ")
}

// offTopic objects to a bare answer, such as "Paris.", that the evidence has far
// from the words of the question, and to a sentence that only repeats those.
func (m *match) offTopic() *objection {
	if !m.claim.Alone || m.claim.Question == "" || len(m.tokens) > 4 {
		return nil
	}
	u := m.chosen[0]
	near := m.topical[u]
	if u > m.passages[m.units[u].passage].first && m.units[u].tokens[0].stop {
		near += m.topical[u-1] / 2
	}
	if near < 0.7*slices.Max(m.topical[:len(m.units)]) || near+m.topical[m.about(u)] == 0 {
		return doubt("bare answer", "the sources have these words, but not as the answer")
	}
	return nil
}

// rivalled objects to a bare name that only repeats the question, or whose
// sentence has another name closer to the question's words.
func (a *alignment) rivalled() *objection {
	if !a.claim.Alone || a.claim.Question == "" || len(a.tokens) > 4 || slices.ContainsFunc(a.terms, func(t term) bool { return !t.capital }) {
		return nil
	}
	if !slices.ContainsFunc(a.terms, func(t term) bool { return !t.asked }) {
		if strings.Contains(a.claim.Question, " or ") { // it is one of the choices
			return nil
		}
		return doubt("bare answer", "it only repeats the question")
	}
	source, question := a.sources[0], keys(a.claim.Question)
	asked := func(s slot) bool {
		return s.kind != edgeSlot && !slices.ContainsFunc(s.tokens, func(t token) bool { return !question[t.key] })
	}
	given := func(s slot) bool {
		return s.kind == nameSlot && slices.ContainsFunc(s.tokens, func(t token) bool { _, ok := a.index[t.key]; return ok })
	}
	closeness := func(at int) (sum float64) {
		for j, s := range source {
			if j != at && asked(s) {
				sum += 1 / float64(1+abs(j-at))
			}
		}
		return sum
	}
	own := slices.IndexFunc(source, given)
	for j, s := range source {
		if own >= 0 && s.kind == nameSlot && s.tokens[0].month == 0 && !asked(s) && !given(s) && closeness(j) > closeness(own) {
			return doubt("bare answer", "the source may mean %q", spelt(&source[j]))
		}
	}
	return nil
}
