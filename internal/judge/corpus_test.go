package judge

import (
	"reflect"
	"testing"
)

func TestMarksHideNoMatch(t *testing.T) {
	const page = "The World Health Organization met on 2019-07-23. Go1.22 came out in Egypt, at a cost of 1.200 euros.\n" +
		"Nearly 4,980 people joined the UN in 2019–20. Twelve of them ran."
	for _, claim := range []Claim{
		{Text: "The WHO met in July."},
		{Text: "Egyptian users got Go 1.22 for 1200 euros."},
		{Text: "About 5,000 joined the United Nations in 2020."},
		{Text: "They ran.", Question: "What did 12 of the people do?", Header: "Cost"},
		{Text: "It was go1.22."},
	} {
		marked, plain := NewCorpus([]Passage{{Text: page}}), NewCorpus([]Passage{{Text: page}})
		got := marked.match(claim)
		plain.each(func(_ int, u *unit) {
			for i := range u.marks {
				u.marks[i] = capitals + family(got.terms[0].key) // so that every token is read
			}
		})
		if want := plain.match(claim); !reflect.DeepEqual(got.hits, want.hits) || !reflect.DeepEqual(got.topical, want.topical) || len(got.chosen) == 0 {
			t.Errorf("%q: got %v and %v, want %v and %v", claim.Text, got.hits, got.topical, want.hits, want.topical)
		}
	}
}
