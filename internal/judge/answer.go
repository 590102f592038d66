package judge

import (
	"slices"

	"github.com/forage/forage/internal/text"
)

// restated objects to a sentence that is the question over again with a name put in,
// unless the evidence has the question's words around that name, and nearly as
// many of them as it has anywhere.
func (m *match) restated() *objection {
	name := m.answer()
	if name == nil {
		return nil
	}
	question := keys(m.claim.Question)
	var near, most float64
	for u := range m.units {
		share := m.asks(question, u)
		if most = max(most, share); share > near && m.lacking(name, m.withAntecedent(u)...) <= m.lacking(name)/2 {
			near = share
		}
	}
	if near < max(0.4, 0.85*most) {
		return doubt("restated", "the sources have %q, but not as the answer", m.spelling(*m.terms[name[0]].token, *m.terms[name[len(name)-1]].token))
	}
	return nil
}

// answer returns the terms of the name that the claim adds to the question, if it has
// most of the question's last sentence, and no more than one other word.
func (m *match) answer() (name []int) {
	sentences := text.Sentences(m.claim.Question)
	if len(sentences) == 0 {
		return nil
	}
	asked, kept, others := keys(sentences[len(sentences)-1].Of(m.claim.Question)), 0, 0
	for i, t := range m.terms {
		switch {
		case asked[t.key]:
			kept++
		case t.asked || t.light:
		case t.name || t.maybe:
			name = append(name, i)
		default:
			others++
		}
	}
	if others > 1 || kept < 2 || 5*kept < 3*len(asked) || len(name) > 4 {
		return nil
	}
	return name
}

// asks returns the share of the question's words that a unit has, with its title and
// the sentence that it refers back to.
func (m *match) asks(question map[string]bool, u int) float64 {
	var seen []string
	count := func(tokens []token) {
		for i := range tokens {
			if key := tokens[i].key; question[key] && !slices.Contains(seen, key) {
				seen = append(seen, key)
			}
		}
	}
	for _, v := range m.withAntecedent(u) {
		count(m.units[v].tokens)
	}
	count(m.passages[m.units[u].passage].about.tokens)
	return float64(len(seen)) / float64(len(question))
}
