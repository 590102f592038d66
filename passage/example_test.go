package passage_test

import (
	"context"
	"fmt"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

func ExampleSelect() {
	docs := []*extract.Document{
		extract.Plain("Rye bread keeps for a week.", "https://example.com/bread"),
		extract.Plain("The Skerry lighthouse stands on a reef. It was built in 1844.", "https://example.com/skerry"),
	}
	selection := passage.Select(context.Background(), docs, passage.Query{
		Question: "When was the Skerry lighthouse built?",
		Also:     []string{"Skerry lighthouse ticket prices"},
		Chars:    500,
	})
	for _, p := range selection.Passages {
		fmt.Println(p.Doc.URL, p.Text)
	}
	fmt.Println(selection.Answers, selection.Missed)
	// Output:
	// https://example.com/skerry The Skerry lighthouse stands on a reef. It was built in 1844.
	// true [Skerry lighthouse ticket prices]
}
