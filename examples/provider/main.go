// Command provider has an agent search a source of its own: here, a handbook in memory.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/forage/forage"
	"github.com/forage/forage/agent"
	"github.com/forage/forage/search"
	"github.com/forage/forage/tool"
)

// handbook is a [search.Provider].
type handbook []search.Result

func (handbook) Name() string { return "handbook" }

func (h handbook) Search(_ context.Context, q search.Query) (found []search.Result, err error) {
	for _, entry := range h {
		if strings.Contains(strings.ToLower(q.Text), strings.ToLower(entry.Title)) {
			found = append(found, entry)
		}
	}
	return found, nil
}

func run(ctx context.Context, question string) error {
	options := forage.FromEnv()
	options.Searcher = handbook{
		{Title: "Holiday", URL: "https://handbook.example/holiday", Snippet: "Staff have 28 days of holiday a year."},
		{Title: "Expenses", URL: "https://handbook.example/expenses", Snippet: "Expenses are paid back within two weeks."},
	}
	f, err := forage.New(options)
	if err != nil {
		return err
	}
	defer f.Close()

	tools, err := f.Tools(forage.ToolOptions{})
	if err != nil {
		return err
	}
	// The entries have no pages to read.
	tools = slices.DeleteFunc(tools, func(t tool.Tool) bool { return t.Name != "web_search" })
	a, err := f.Agent(ctx, agent.Options{Persona: "You answer questions about the staff handbook.", Tools: tools})
	if err != nil {
		return err
	}
	result, err := a.Run(ctx, question)
	fmt.Println(result.Content)
	return err
}

func main() {
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}
