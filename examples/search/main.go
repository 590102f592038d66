// Command search answers a question with an agent that searches the web.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/forage/forage"
	"github.com/forage/forage/agent"
)

func main() {
	ctx := context.Background()
	f, err := forage.New(forage.FromEnv())
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	a, err := f.Agent(ctx, agent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := a.Run(ctx, strings.Join(os.Args[1:], " "))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Content)
}
