// Command subagents has one model lead and another read. Name them in
// FORAGE_MODEL and FORAGE_FAST_MODEL.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/forage/forage"
	"github.com/forage/forage/agent"
	"github.com/forage/forage/tool"
)

func run(ctx context.Context, question string) error {
	f, err := forage.New(forage.FromEnv())
	if err != nil {
		return err
	}
	defer f.Close()

	fast, err := f.Model(ctx, os.Getenv("FORAGE_FAST_MODEL"))
	if err != nil {
		return err
	}
	scout, err := f.Agent(ctx, agent.Options{Model: fast, Planning: agent.NoPlanning, MaxIterations: 3})
	if err != nil {
		return err
	}
	lead, err := f.Agent(ctx, agent.Options{
		Instruction: "Split the question into single facts, and send a scout for each.",
		Tools:       []tool.Tool{scout.AsTool("scout", "Find one fact on the web.")},
		MaxTokens:   50_000, // for the lead and its scouts together
	})
	if err != nil {
		return err
	}
	result, err := lead.Run(ctx, question)
	fmt.Println(result.Content)
	return err
}

func main() {
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}
