package answer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

func TestWhichDisagreementsAreQuoted(t *testing.T) {
	const question, other = "When did the Alder Bridge open?", "The Alder Bridge opened in 1934."
	for name, c := range map[string]struct {
		question string
		pages    []string // the first opens with the evidence
		want     int
	}{
		"two pages":            {question, []string{opened, other}, 1},
		"three pages":          {question, []string{opened, other, "The Alder Bridge opened in 1936."}, 1},
		"one page":             {question, []string{opened + "\n\n" + other}, 0},
		"a page that has both": {question, []string{opened, other + " " + opened}, 0},
		"not what was asked":   {"Who runs ferries?", []string{opened, other}, 0},
		"pages that agree":     {question, []string{opened, "In 1932 the Alder Bridge opened."}, 0},
	} {
		var docs []*extract.Document
		for i, page := range c.pages {
			docs = append(docs, extract.Plain(page, fmt.Sprintf("https://site%d.example/", i)))
		}
		w := &Writer{}
		w.AddDisagreements(t.Context(), c.question, nil, []passage.Passage{{Doc: docs[0], Text: opened, Best: opened}}, docs)
		if body := w.Answer().Body(); strings.Count(body, "Sources disagree") != c.want {
			t.Errorf("%s: %s", name, body)
		}
	}
}
