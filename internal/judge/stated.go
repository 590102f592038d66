package judge

// A small model builds wrong sentences out of the right words, taken from here and
// there. So what it writes counts only if one sentence of the evidence states it.

// stating returns the sentence that states the claim, followed by the one before
// it if the claim takes a word from there; or nil.
func (m *match) stating() (units []int) {
	pairs, best := m.pairs(), -1.0
	for u := range m.units {
		if len(m.hits[u]) == 0 {
			continue
		}
		phrasing := m.phrasing(pairs, u)
		run, outside, ok := m.states(u, phrasing)
		if score := 1/float64(1+outside) + 0.4*phrasing + 0.1*m.topical[u]; ok && score > best {
			units, best = run, score
		}
	}
	return units
}

// states reports whether a unit has all of the claim's words. Its title and the
// sentence before may supply a name for its "he" or "the firm", and a claim that
// keeps its phrases may have one plain word of its own.
func (m *match) states(u int, phrasing float64) (units []int, outside int, ok bool) {
	const kept = 0.6
	units = []int{u}
	inside, plain := 0, 0
	for i, t := range m.terms {
		switch {
		case m.holds(u, i):
			inside++
			continue
		case !t.named() && t.light:
			continue
		case !t.named():
			plain++
		case !m.mayBorrow(u, i):
			return nil, 0, false
		case m.has(i, u):
		case u > m.passages[m.units[u].passage].first && m.has(i, u-1):
			units = []int{u, u - 1}
		default:
			return nil, 0, false
		}
		outside++
	}
	return units, outside, outside == 0 || inside >= 2*outside && (plain == 0 || outside == 1 && phrasing >= kept)
}

// mayBorrow reports whether a name or figure is one that a unit could leave to its
// context: a year, the claim's subject, or more of a name that the unit has.
func (m *match) mayBorrow(u, i int) bool {
	if t := m.terms[i]; t.figure != nil {
		return t.isYear()
	}
	joined := func(a, b int) bool {
		return m.terms[a].named() && m.terms[b].named() && m.terms[b].start-m.terms[a].end == 1
	}
	first, last := i, i
	for first > 0 && joined(first-1, first) {
		first--
	}
	for last+1 < len(m.terms) && joined(last, last+1) {
		last++
	}
	for j := first; j <= last; j++ {
		if m.holds(u, j) {
			return true
		}
	}
	return first == 0
}

// loose objects to a small model's claim that no one sentence states.
func (m *match) loose() *objection {
	if !m.claim.Small || m.stated {
		return nil
	}
	return doubt(looseRule, "no one sentence of the sources says this")
}

const looseRule = "loose"

// Pointed returns the sentence that a short answer seems to come from: it has the
// names or the few words that the claim adds to the question, and most of the question.
func (c *Corpus) Pointed(claim Claim) (b Backing, ok bool) {
	m := c.match(claim)
	added := m.added()
	best := 0.0
	for u := range m.units {
		has := 0.0
		for _, i := range added {
			if m.holds(u, i) {
				has += 1 / float64(len(added))
			}
		}
		p := m.units[u].passage
		topical := m.topical[u] + m.topical[m.about(u)]/2
		if score := has + topical - 0.02*float64(p); has > 0 && topical > 0 && score > best {
			b, best = Backing{p, m.units[u].span.Of(m.passages[p].Text)}, score
		}
	}
	return b, best > 0
}

// added returns the names and figures that the claim takes from the evidence and
// not from the question, or if there are none, its other such words if they are few
// and outnumber those that it made up.
func (m *match) added() []int {
	const few = 3
	var names, words []int
	unfound := 0
	for i, t := range m.terms {
		switch {
		case t.asked || isCaptionWord(t.token) && !t.name:
		case t.found == 0:
			unfound++
		case t.named():
			names = append(names, i)
		default:
			words = append(words, i)
		}
	}
	if names != nil || len(words) > few || unfound >= len(words) {
		return names
	}
	return words
}

func (t *term) named() bool { return t.name || t.maybe || t.figure != nil }
