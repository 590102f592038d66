// Command cite trains the sentence checker, lists its errors, and tries a model as its
// reviewer. The checker's figures come from bench/evidence.
//
//	go run ./cite -errors DATA/claims
//	go run ./cite -train ../internal/judge/weights.go DATA/claims
//	go run ./cite -review ollama/qwen3:8b DATA/claims
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/forage/forage/bench/internal/checking"
	"github.com/forage/forage/llm/models"
)

func main() {
	train := flag.String("train", "", "fit the weights to all the claims, and write them to this Go `file`")
	errors := flag.Bool("errors", false, "list what the rules get wrong")
	review := flag.String("review", "", "measure this `model` on the claims that code leaves unclear")
	sample := flag.Int("sample", 48, "how many claims the model gets")
	flag.Parse()
	var err error
	switch dir := flag.Arg(0); {
	case *train != "":
		err = checking.Train(*train, dir)
	case *review != "":
		err = measure(*review, *sample, dir)
	case *errors:
		err = checking.Errors(os.Stdout, dir)
	default:
		flag.Usage()
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cite:", err)
		os.Exit(1)
	}
}

func measure(id string, sample int, dir string) error {
	catalog := models.New(models.FromEnv(os.Getenv))
	defer catalog.Close()
	ctx := context.Background()
	model, err := catalog.Open(ctx, id)
	if err != nil {
		return err
	}
	if model == nil {
		return fmt.Errorf("%q is no model: name one such as ollama/qwen3:8b", id)
	}
	return checking.Review(ctx, os.Stdout, dir, model, sample)
}
