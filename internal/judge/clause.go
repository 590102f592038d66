package judge

import (
	"slices"
	"strings"
)

// The rules on parts of a claim. A model may overrule them, as other words may say the same.
const (
	unbackedRule = "clause"
	deniedRule   = "denied clause"
)

const clauseMarks = ",;:()|—–，；：（）、،؛"

// clauses cuts the claim at punctuation, and before the words that open a clause.
// A label, such as "Running costs:", is none.
func (m *match) clauses(opens func(*token) bool) [][]token {
	var list [][]token
	start, label := 0, m.label()
	for i := 1; i < len(m.tokens); i++ {
		t := &m.tokens[i]
		if t.parted && strings.ContainsAny(m.claim.Text[m.tokens[i-1].end:t.start], clauseMarks) || opens(t) {
			if int(m.tokens[i-1].end) > label {
				list = append(list, m.tokens[start:i])
			}
			start = i
		}
	}
	return append(list, m.tokens[start:])
}

// termsOf returns the distinct terms of a clause.
func (m *match) termsOf(clause []token) (terms []int) {
	for i := range clause {
		if at, ok := m.index[clause[i].key]; ok && !clause[i].stop && !slices.Contains(terms, at) {
			terms = append(terms, at)
		}
	}
	return terms
}

// lacking returns the weight of the terms that the units lack.
func (m *match) lacking(terms []int, units ...int) (weight float64) {
	for _, i := range terms {
		if !m.has(i, units...) {
			weight += m.terms[i].weight
		}
	}
	return weight
}

// place returns the run of up to n sentences that lacks least of the terms.
func (m *match) place(terms []int, n int) (best []int) {
	least := m.lacking(terms)
	run := make([]int, 0, n)
	for u := 0; u < len(m.units) && least > 0; u++ {
		if len(m.hits[u]) == 0 && len(m.hits[m.about(u)]) == 0 {
			continue
		}
		run = run[:0]
		for v := u; v < min(u+n, m.passages[m.units[u].passage].end); v++ {
			run = append(run, v)
		}
		if weight := m.lacking(terms, run...); weight < least {
			best, least = append(best[:0], run...), weight
		}
	}
	return best
}

// unbacked objects to a clause whose words stand together nowhere in the evidence,
// however well the rest of the claim is covered.
func (m *match) unbacked() *objection {
	const two, three = 1.95, 2.35 // words, of which the third may be a light one
	lacks := func(clause []token, enough func(weight, share float64) bool) bool {
		terms := m.termsOf(clause)
		if len(terms) == len(m.terms) {
			return false // the score speaks for the whole
		}
		weight := m.lacking(terms, m.place(terms, 2)...)
		return weight > 0 && enough(weight, weight/m.lacking(terms))
	}
	for _, clause := range m.clauses(subordinates) {
		if lacks(clause, func(weight, share float64) bool {
			return weight >= two && share >= 0.75 || m.claim.Strict && weight >= three && share >= 0.5
		}) {
			return doubt(unbackedRule, "no source says %q", m.spelling(clause...))
		}
	}
	// What follows "and" may be only an item of a list, so more of it must be missing.
	for _, clause := range m.clauses(joins) {
		if lacks(clause, func(weight, share float64) bool { return weight >= three && share >= 0.75 }) {
			return doubt(unbackedRule, "no source says %q", m.spelling(clause...))
		}
	}
	return nil
}

// deniedClause objects to a clause that affirms words which its closest sentence
// has only after a negation.
func (m *match) deniedClause() *objection {
	if !m.claim.Strict || slices.ContainsFunc(m.tokens, func(t token) bool { return t.negation || t.denial }) {
		return nil
	}
	for _, clause := range m.clauses(subordinates) {
		terms := m.termsOf(clause)
		best := m.place(terms, 1)
		for _, u := range m.around() {
			if m.lacking(terms, u) <= m.lacking(terms, best...)+0.5 && m.denies(u, terms) {
				return doubt(deniedRule, "the source seems to deny %q", m.spelling(clause...))
			}
		}
	}
	return nil
}

// denies reports whether a unit has two or more of the terms, and all in the reach of a negation.
func (m *match) denies(u int, terms []int) bool {
	const reach = 10 // words
	source, words := m.units[u].tokens, m.passages[m.units[u].passage].Text
	var denied []int
	end := 0
	for j := range source {
		t := &source[j]
		if joins(t) || j > 0 && t.parted && strings.ContainsAny(words[source[j-1].end:t.start], ",;:—") {
			end = 0
		}
		if isNegation(source, j) {
			end = j + 1 + reach
		}
		if at, ok := m.index[t.key]; ok && !t.stop && slices.Contains(terms, at) && !slices.Contains(denied, at) {
			if j >= end {
				return false
			}
			denied = append(denied, at)
		}
	}
	return m.lacking(denied) >= 2
}

// Compound reports whether s sets two statements side by side.
func Compound(s string) bool {
	return strings.ContainsAny(s, ";；，和而") || slices.ContainsFunc(tokenize(nil, s, 0, len(s)), func(t token) bool {
		return joins(&t) && !strings.HasPrefix(t.folded, "who") && t.folded != "which" || t.folded == "than"
	})
}

func subordinates(t *token) bool { return t.subordinator }
func joins(t *token) bool        { return t.subordinator || t.coordinator }
