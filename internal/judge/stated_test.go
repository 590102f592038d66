package judge

import (
	"testing"
	"time"
)

func TestSmallModelBorrowsOnlyItsSubjectAndAYear(t *testing.T) {
	corpus := NewCorpus([]Passage{{
		Title: "Ines Valk's ferry and the Dunmore rumours", Date: time.Date(2021, 3, 18, 0, 0, 0, 0, time.UTC),
		Text: "Norline held a party. The firm launched the first electric ferry at Harwick on 2 March. Valk won several design awards for the ferry.",
	}})
	for claim, want := range map[string]bool{
		"Norline launched the first electric ferry at Harwick.":        true,
		"The firm launched the first electric ferry on 2 March 2021.":  true,
		"Several design awards for the ferry were won by Ines Valk.":   true,
		"The firm launched the first electric ferry near Dunmore.":     false,
		"Valk won 18 design awards for the ferry.":                     false,
		"Valk launched the first electric ferry and held a big party.": false,
	} {
		if got := corpus.Judge(Claim{Text: claim, Small: true}); (got.Verdict == Supported) != want {
			t.Errorf("%q is %s: %s", claim, got.Verdict, got.Reason)
		}
	}
}
