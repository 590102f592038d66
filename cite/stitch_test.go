package cite

import (
	"fmt"
	"testing"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

func TestOneStatementFromTwoSourcesIsUnclear(t *testing.T) {
	var docs []*extract.Document
	var passages []passage.Passage
	for i, words := range []string{"Dock workers from Harwick voted to join a union.", "A union reached a pay deal with Dunmore Trucks."} {
		docs = append(docs, extract.Plain(words, fmt.Sprintf("https://site%d.example/", i)))
		passages = append(passages, passage.Passage{Doc: docs[i], Text: words, Best: words})
	}
	for sentence, want := range map[string]Verdict{
		"Dock workers from Harwick reached a pay deal with Dunmore Trucks.":                                    Unclear,
		"Dock workers from Harwick voted to join a union, and a union reached a pay deal with Dunmore Trucks.": Supported,
	} {
		draft := NewDossier("What happened?", docs, passages).Draft(t.Context())
		draft.Write(sentence)
		draft.Close()
		if got := draft.Answer().Sentences[0]; got.Verdict != want || len(got.Evidence) != 2 {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}
