package rank

import (
	"slices"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// These weights are set, not trained: the data has no snippets, code or
// definitions, and its labels favour new pages by construction.
const (
	snippetPenalty  = 0.7 // a page that was read is better evidence than a search engine's cutting
	fragmentPenalty = 0.5
	strayPenalty    = 1.5 // more, for a fragment with no word of the question
	codePenalty     = 1.0 // unless the question asks for code
	definitionBonus = 1.5
	identifierBonus = 4.0 // it, or its heading, spells an identifier as the question does
	entryBonus      = 2.0 // it is the row or list item for what is asked about
	recencyBonus    = 2.0
)

// priors returns what is added to each unit's trained score.
func (m *match) priors() []float64 {
	priors, recent := make([]float64, len(m.Units)), m.recency()
	for i, u := range m.Units {
		priors[i] = recencyBonus*recent[u.Doc] - snippetPenalty*one(m.Docs[u.Doc].Snippet) -
			codePenalty*one(m.wants != anExample && m.Block(i).Kind == extract.Code)
		if m.Fragment(i) {
			priors[i] -= fragmentPenalty + strayPenalty*one(m.unit[i]|m.heading[u.Section] == 0)
		}
		if len(m.identifiers) > 0 {
			priors[i] += identifierBonus * max(m.spelt(m.Text(i)), m.spelt(m.Sections[u.Section].Heading))
		}
		if m.unit[i] != 0 && m.listsAsked(i) {
			priors[i] += entryBonus * m.cover(m.unit[i]|m.labels(i))
		}
		if m.wants == aDefinition && m.unit[i] != 0 && m.defines(m.Text(i)) {
			priors[i] += definitionBonus * m.cover(m.unit[i])
		}
	}
	return priors
}

// defines reports whether s reads like "the keyword is a …" or "the keyword means …".
func (m *match) defines(s string) bool {
	for span := range text.Words(s) {
		if w, known := m.byWord[span.Of(s)]; known && w.term >= 0 && m.ofTerm[w.term] != 0 {
			for verb := range strings.SplitSeq(definingVerbs, "|") {
				if strings.HasPrefix(s[span.End:], verb) {
					return true
				}
			}
		}
	}
	return false
}

// recency is 1 for the newest document and falls with the days before it, if the question asks for news.
func (m *match) recency() []float64 {
	recent := make([]float64, len(m.Docs))
	if !m.news {
		return recent
	}
	newest := slices.MaxFunc(m.Docs, func(a, b *extract.Document) int { return a.Published.Compare(b.Published) }).Published
	for d, doc := range m.Docs {
		if recent[d] = 0.5; !doc.Published.IsZero() {
			recent[d] = 1 / (1 + newest.Sub(doc.Published).Hours()/24/60)
		}
	}
	return recent
}
