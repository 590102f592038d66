package forage_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"testing/fstest"

	"github.com/forage/forage"
	"github.com/forage/forage/event"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/standin"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/research"
	"github.com/forage/forage/search"
)

// Research on the web, with the settings of the environment.
func Example() {
	f, err := forage.New(forage.FromEnv())
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()

	report, err := f.Ask(context.Background(), "Why did the Tacoma Narrows Bridge collapse?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Markdown)
}

// With no model, the report quotes the sources. Naming sources turns the search off.
func ExampleForage_Research() {
	f, err := forage.New(forage.Options{Model: "none"})
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()

	notes := research.File{Name: "notes.md", Content: []byte("The boiler was serviced in March. The roof is slate.")}
	report, err := f.Research(context.Background(), forage.Request{
		Question: "When was the boiler serviced?",
		Files:    []research.File{notes},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Status, report.Sentences[0].Quote)
	// Output: answered The boiler was serviced in March.
}

// Sentences arrive as they pass the check. The scripted model's invention never does.
func ExampleOptions_onEvent() {
	web := httptest.NewServer(standin.Web(fstest.MapFS{"go.txt": {Data: []byte("Version 1 of Go was released in March 2012.")}}))
	defer web.Close()

	f, err := forage.New(forage.Options{
		Search: search.Options{Services: map[string]search.Service{"searxng": {BaseURL: web.URL}}},
		Fetch:  fetch.Options{AllowHosts: []string{"127.0.0.1"}},
		LLM:    llmtest.Script("Version 1 of Go was released in March 2012. It had 93 keywords."),
		OnEvent: func(e event.Event) {
			if e.Kind == event.Sentence {
				fmt.Println(e.Verdict+":", e.Text)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()

	report, err := f.Research(context.Background(), forage.Request{Question: "When was version 1 of Go released?", Depth: research.Quick})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("left out:", report.LeftOut())
	// Output:
	// supported: Version 1 of Go was released in March 2012.
	// left out: 1
}
