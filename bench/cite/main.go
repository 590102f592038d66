// Command cite measures the sentence checker beside a word-overlap baseline, and trains it.
//
//	go run ./cite DATA/claims
//	go run ./cite -train ../internal/judge/weights.go DATA/claims
//	go run ./cite -review ollama/qwen3:8b DATA/claims
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/forage/forage/bench/internal/checking"
)

func main() {
	train := flag.String("train", "", "fit the weights to all the claims, and write them to this Go `file`")
	errors := flag.Bool("errors", false, "list what the rules get wrong")
	flag.Parse()
	var err error
	switch dir := flag.Arg(0); {
	case *train != "":
		err = checking.Train(*train, dir)
	case *errors:
		err = checking.Errors(os.Stdout, dir)
	default:
		err = checking.Report(os.Stdout, dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cite:", err)
		os.Exit(1)
	}
}
