package judge

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

// term is a distinct word or figure of a claim that says something.
type term struct {
	*token
	weight float64
	found  float64 // the best credit that any unit gives it
	name   bool
	maybe  bool // it opens the sentence, and may be a name
	asked  bool // the question has it too
	lower  bool // the evidence has it without a capital
	proper bool // the evidence has it with one, where other words have none
}

// hit says that a unit has a term: with credit 1, or less for a related word.
type hit struct {
	term   int
	credit float64
}

const related = 0.75

// match is a claim laid against a corpus.
type match struct {
	*Corpus
	claim    Claim
	tokens   []token
	language language
	terms    []term
	index    map[string]int // of terms, by key
	total    float64        // their weight
	hits     [][]hit        // for each unit, as Corpus.each numbers them
	topical  []float64      // for each unit, its share of the words of the question and the header
	chosen   []int          // the units that together cover the most, best first
	scratch  []float64
}

func (c *Corpus) match(claim Claim) *match {
	m := &match{Corpus: c, claim: claim, index: map[string]int{}}
	m.tokens = tokenize(nil, claim.Text, 0, len(claim.Text))
	if m.language = languageOf(m.tokens); m.language == 0 && len(m.tokens) > 2 {
		m.language = languageOf(tokenize(nil, claim.Question, 0, len(claim.Question)))
	}
	asked := keys(claim.Question)
	for i := range m.tokens {
		t := &m.tokens[i]
		if _, seen := m.index[t.key]; !seen && !t.stop {
			m.index[t.key] = len(m.terms)
			m.terms = append(m.terms, term{token: t, asked: asked[t.key]})
		}
	}
	for key := range keys(claim.Header) {
		asked[key] = true
	}
	m.scratch = make([]float64, len(m.terms))
	m.findTerms(asked)
	m.findAcronyms()
	m.weigh()
	m.choose()
	return m
}

// findTerms fills hits and topical.
func (m *match) findTerms(topic map[string]bool) {
	const prefix = 4
	kin := map[string][]int{}
	var figures []int
	for i, t := range m.terms {
		if t.figure != nil {
			figures = append(figures, i)
		} else if len(t.key) >= prefix {
			kin[t.key[:prefix]] = append(kin[t.key[:prefix]], i)
		}
	}
	hedged := hedges(m.claim.Text)
	m.hits, m.topical = make([][]hit, len(m.units)+len(m.passages)), make([]float64, len(m.units)+len(m.passages))
	m.each(func(at int, u *unit) {
		var seen []string
		for j := range u.tokens {
			t := &u.tokens[j]
			if i, ok := m.index[t.key]; ok {
				m.add(at, i, 1)
				m.terms[i].lower = m.terms[i].lower || !t.capital
				m.terms[i].proper = m.terms[i].proper || t.capital && !t.opens
			}
			if t.stop {
				continue
			}
			if t.tail != "" {
				if i, ok := m.index[t.tail]; ok {
					m.add(at, i, 1)
					if i, ok := m.index[t.head]; ok {
						m.add(at, i, 1)
					}
				}
			}
			if len(topic) > 0 && topic[t.key] && !slices.Contains(seen, t.key) {
				seen = append(seen, t.key)
				m.topical[at] += 1 / float64(len(topic))
			}
			if t.figure != nil {
				if i, ok := m.index[t.figure.alt]; ok && m.terms[i].figure == nil {
					m.add(at, i, 1)
				}
				for _, i := range figures {
					if sameFigure(m.terms[i].token, t, hedged) {
						m.add(at, i, 1)
					}
				}
			} else if len(t.key) >= prefix {
				for _, i := range kin[t.key[:prefix]] {
					if akin(m.terms[i].token, t) {
						m.add(at, i, related)
					}
				}
			}
		}
	})
}

func (m *match) add(unit, term int, credit float64) {
	m.terms[term].found = max(m.terms[term].found, credit)
	for i, h := range m.hits[unit] {
		if h.term == term {
			m.hits[unit][i].credit = max(h.credit, credit)
			return
		}
	}
	m.hits[unit] = append(m.hits[unit], hit{term, credit})
}

// akin reports whether two words seem to have one root, as "Egypt" and "Egyptian" do.
func akin(a, b *token) bool {
	n := 0
	for n < min(len(a.key), len(b.key)) && a.key[n] == b.key[n] {
		n++
	}
	short, long := min(len(a.key), len(b.key)), max(len(a.key), len(b.key))
	if strings.ContainsAny(a.key, "0123456789") || a.key[0] >= 0xe0 {
		return false
	}
	if a.capital && !a.opens { // Austria is not Australia
		return n == short && long-n <= 3 || n >= 5 && n == short-1 && long-n <= 3
	}
	return n == short && long-n <= 5 || n >= 5 && n >= short-2
}

func hedges(claim string) bool {
	claim = strings.ToLower(claim)
	return slices.ContainsFunc([]string{"about ", "around ", "approx", "roughly ", "nearly ", "almost ", "over ", "more than ", "some ", "~", "rund ", "etwa ", "约"},
		func(hedge string) bool { return strings.Contains(claim, hedge) })
}

// sameFigure reports whether a claim's figure is the evidence's, or a fair rounding of it.
func sameFigure(claimed, given *token, hedged bool) bool {
	a, b := claimed.figure, given.figure
	if claimed.key == given.key || claimed.key == b.alt || a.alt == given.key {
		return true
	}
	if claimed.isYear() || given.isYear() || a.spelt && a.value < 100 || a.step <= b.step || a.unit != b.unit && a.unit != "" {
		return false
	}
	off := math.Abs(a.value - b.value)
	return off <= a.step/2 && (hedged && off <= b.value/20 || a.value >= 1e6 && a.value >= 10*a.step)
}

// findAcronyms matches "WHO" with "World Health Organization", either way round.
func (m *match) findAcronyms() {
	lacking := false
	for _, t := range m.terms {
		lacking = lacking || t.capital && t.found == 0
	}
	if !lacking {
		return
	}
	var short []int
	for i, t := range m.terms {
		if t.found == 0 && acronym(t.token) != "" {
			short = append(short, i)
		}
	}
	long := map[string][]token{}
	eachInitials(m.tokens, func(letters string, run []token) { long[letters] = run })
	m.each(func(at int, u *unit) {
		if len(short) > 0 {
			eachInitials(u.tokens, func(letters string, _ []token) {
				for _, i := range short {
					if acronym(m.terms[i].token) == letters {
						m.add(at, i, 1)
					}
				}
			})
		}
		for j := 0; j < len(u.tokens) && len(long) > 0; j++ {
			for _, t := range long[acronym(&u.tokens[j])] {
				if i, ok := m.index[t.key]; ok {
					m.add(at, i, 1)
				}
			}
		}
	})
}

// acronym returns the letters of a word in capitals, in lower case.
func acronym(t *token) string {
	if !t.capital {
		return ""
	}
	if t.key == "usa" {
		return "us"
	}
	word := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(t.word, "s"), "'"), "’")
	if len(word) < 2 || len(word) > 8 || strings.ContainsFunc(word, unicode.IsLower) {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(word, ".", ""))
}

// eachInitials calls fn with the initials of each run of two to five words.
func eachInitials(tokens []token, fn func(letters string, run []token)) {
	for i := range tokens {
		var letters []byte
		for j := i; j < min(i+7, len(tokens)) && len(letters) < 5 && (j == i || !tokens[j].parted); j++ {
			if t := &tokens[j]; !t.stop && t.figure == nil && t.folded != "" && (t.capital || !tokens[i].capital) {
				if letters = append(letters, t.folded[0]); len(letters) > 2 || len(letters) == 2 && t.capital && tokens[i].capital {
					fn(string(letters), tokens[i:j+1])
				}
			} else if j == i || !t.stop {
				break
			}
		}
	}
}

// weigh finds the names among the terms, and sets the weights.
func (m *match) weigh() {
	label := 0 // a label such as "Running Costs:" has capitals of its own
	if i := strings.Index(m.claim.Text, ": "); i > 0 && strings.Count(m.claim.Text[:i], " ") < 4 {
		label = i
	}
	for i := range m.tokens {
		t := &m.tokens[i]
		at, ok := m.index[t.key]
		if !ok || t.figure != nil || t.stop {
			continue
		}
		e := &m.terms[at]
		_, size := utf8.DecodeRuneInString(t.word)
		switch mixed := strings.ContainsFunc(t.word[size:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }); {
		case mixed:
			e.name = true
		case !t.capital || len(t.word) == 1:
		case int(t.start) < label || m.language == german+1:
			e.name = e.name || e.proper && !e.lower && m.language != german+1
			e.maybe = e.maybe || e.found == 0 && !ordinary(t)
		case !t.opens, e.proper && !e.lower, !e.lower && !ordinary(t) && i+1 < len(m.tokens) && m.tokens[i+1].capital && !m.tokens[i+1].parted && !m.tokens[i+1].stop:
			e.name = true
		default:
			e.maybe = !e.lower && !ordinary(t)
		}
	}
	for i := range m.terms {
		t := &m.terms[i]
		switch r, _ := utf8.DecodeRuneInString(t.word); {
		case t.figure != nil && !t.figure.spelt, t.name:
			t.weight = 1.3
		case t.light:
			t.weight = 0.4
		case text.Unspaced(r): // pairs overlap, and half of them straddle two words
			t.weight = 0.3 + 0.4*t.found
		default:
			t.weight = 1
		}
		if t.asked && t.found == 0 {
			t.weight /= 2 // restating the question is no fault, and no support
		}
		m.total += t.weight
	}
}

// ordinary reports whether a word that opens a sentence looks like no name.
func ordinary(t *token) bool {
	return isCaptionWord(t) || t.denial || t.unit != "" || vocabulary().polar[t.key] || len(t.folded) > 4 && slices.ContainsFunc(
		[]string{"ly", "ing", "ed", "ion", "ment", "ous", "ive", "ful", "ity", "al", "ic", "ers", "ts", "ions", "ies", "ors", "ance", "ence", "ness", "able", "ther"},
		func(suffix string) bool { return strings.HasSuffix(t.folded, suffix) })
}

// about returns the index in hits of the title that a unit stands under.
func (m *match) about(unit int) int { return len(m.units) + m.units[unit].passage }

// cover returns the share of the claim that some units, with their titles, have between them.
func (m *match) cover(units ...int) float64 {
	sum := 0.0
	for _, u := range units {
		for _, at := range [2]int{u, m.about(u)} {
			for _, h := range m.hits[at] {
				sum += max(0, h.credit-m.scratch[h.term]) * m.terms[h.term].weight
				m.scratch[h.term] = max(h.credit, m.scratch[h.term])
			}
		}
	}
	if sum > 0 {
		clear(m.scratch)
		sum /= m.total
	}
	return sum
}

// has reports whether any of the units, or their titles, has a term.
func (m *match) has(term int, units ...int) bool {
	is := func(h hit) bool { return h.term == term }
	return slices.ContainsFunc(units, func(u int) bool {
		return slices.ContainsFunc(m.hits[u], is) || slices.ContainsFunc(m.hits[m.about(u)], is)
	})
}

// choose picks up to four units greedily. Near ties go to the unit that shares
// most phrases with the claim, that the writer cited, or that is on the topic.
func (m *match) choose() {
	bonus := make([]float64, len(m.units))
	pairs := m.pairs()
	for u := range m.units {
		if len(m.hits[u]) > 1 {
			bonus[u] = 0.1 * m.phrasing(pairs, u)
		}
		bonus[u] += 0.05*m.topical[u] + 0.001*float64(min(len(m.hits[u]), 10)) + 0.001/float64(1+abs(len(m.units[u].tokens)-len(m.tokens)))
		if slices.Contains(m.claim.Cited, m.units[u].passage) {
			bonus[u] += 0.06
		}
	}
	for covered := 0.0; len(m.chosen) < 4; covered = m.cover(m.chosen...) {
		best, most := -1, 0.0
		for u := range m.units {
			if len(m.hits[u]) == 0 && len(m.hits[m.about(u)]) == 0 {
				continue
			}
			gain := m.cover(append(m.chosen, u)...) - covered
			if gain < 1e-9 {
				continue
			}
			if len(m.chosen) > 0 && m.about(u) == m.about(m.chosen[0]) {
				gain += 0.06 / float64(abs(u-m.chosen[0]))
			}
			if gain += bonus[u]; gain > most {
				best, most = u, gain
			}
		}
		if best < 0 {
			return
		}
		m.chosen = append(m.chosen, best)
	}
}

func abs(n int) int { return max(n, -n) }

// pairs returns the neighbouring terms of the claim.
func (m *match) pairs() map[[2]string]bool {
	pairs := map[[2]string]bool{}
	eachPair(m.tokens, func(pair [2]string) { pairs[pair] = true })
	return pairs
}

func eachPair(tokens []token, fn func([2]string)) {
	last := ""
	for i := range tokens {
		if t := &tokens[i]; !t.stop {
			if last != "" {
				fn([2]string{last, t.key})
			}
			last = t.key
		}
	}
}

// phrasing returns the share of the claim's pairs that the units have.
func (m *match) phrasing(pairs map[[2]string]bool, units ...int) float64 {
	var seen [][2]string
	for _, u := range units {
		eachPair(m.units[u].tokens, func(pair [2]string) {
			if pairs[pair] && !slices.Contains(seen, pair) {
				seen = append(seen, pair)
			}
		})
	}
	if len(pairs) == 0 {
		return m.cover(units...)
	}
	return float64(len(seen)) / float64(len(pairs))
}

// foreign reports whether the claim is in another language than the evidence it
// most likely rests on, so that missing words prove nothing.
func (m *match) foreign() bool {
	differs := func(p int) bool {
		l := m.passages[p].language
		return l != m.language && m.language != 0 && (l != 0 || m.language >= 100)
	}
	n := 0
	for p := range m.passages {
		if differs(p) {
			n++
		}
	}
	return n > 0 && (2*n >= len(m.passages) || slices.ContainsFunc(m.claim.Cited, differs) || len(m.chosen) > 0 && differs(m.units[m.chosen[0]].passage))
}
