package main

import (
	"strings"
	"testing"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
	"github.com/forage/forage/llm/llmtest"
)

func TestBothLoopsAreScored(t *testing.T) {
	const fact = "The Harwick lighthouse is 47 metres tall."
	questions := []dataset.Question{{
		ID: "q", Lang: "en", Question: "How tall is the Harwick lighthouse?", Answers: []string{"47 metres"},
		Pages: []dataset.Page{{Title: "Harwick", Text: fact + " It stands on a rock north of the harbour, and has been lit since 1868."}},
	}}
	web, err := frozenweb.Start(questions, "127.0.0.1:0")
	if err != nil {
		t.Skipf("this system lacks the frozen web's loopback addresses: %v", err)
	}
	defer web.Close()

	const search = `{"tool": "search_and_fetch", "arguments": {"query": "Harwick lighthouse"}}`
	var rows []row
	for _, arm := range []string{"guarded", "plain"} {
		r, err := one(t.Context(), web, 0, &questions[0], arm, llmtest.Script(search, search, `{'answer': '`+fact+`'}`))
		if err != nil || !r.Shown || !r.Forced || r.Repeats != 1 {
			t.Fatalf("%s: %+v, %v", arm, r, err)
		}
		rows = append(rows, r)
	}
	if got := table(rows); !strings.Contains(got, "| ended with the gold answer | 1 of 1 (100%) | 0 of 1 (0%) |") {
		t.Error(got)
	}
}
