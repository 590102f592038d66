// Command hooks shows an agent's steps, keeps some domains out of its searches,
// and looks at each search result before the model does.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/forage/forage"
	"github.com/forage/forage/agent"
	"github.com/forage/forage/event"
	"github.com/forage/forage/search"
)

func run(ctx context.Context, question string) error {
	options := forage.FromEnv()
	options.Search.Blocked = []string{"pinterest.com", "quora.com"}
	options.Search.OnResult = func(r *search.Result) bool {
		return !strings.Contains(strings.ToLower(r.Title), "sponsored")
	}
	f, err := forage.New(options)
	if err != nil {
		return err
	}
	defer f.Close()

	a, err := f.Agent(ctx, agent.Options{OnEvent: func(e event.Event) {
		switch e.Kind {
		case event.Thought, event.Action, event.Observation:
			log.Printf("%s %s %.80q", e.Kind, e.Tool, e.Text)
		case event.Sentence, event.Text:
			fmt.Print(e.Markdown)
		}
	}})
	if err != nil {
		return err
	}
	result, err := a.Run(ctx, question)
	fmt.Printf("\n%d calls, %d inferences, %.1f s\n", len(result.ToolCalls), result.Inferences, result.Seconds)
	return err
}

func main() {
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}
