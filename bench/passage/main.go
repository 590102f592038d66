// Passage measures passage selection beside plain BM25, and trains its model.
//
//	go run ./passage DATA/questions
//	go run ./passage -train ../internal/rank/trained.go DATA/questions
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"go/format"
	"log"
	"os"

	"github.com/forage/forage/bench/internal/selection"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	var o selection.Options
	flag.IntVar(&o.Folds, "folds", 5, "folds of the cross-validation; 1 measures the shipped model")
	flag.BoolVar(&o.NoBaselines, "no-baselines", false, "leave out the baselines")
	train := flag.String("train", "", "train on every question, and write the model to this `file`")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("usage: passage [flags] FOLDER, where FOLDER holds the questions")
	}
	questions, err := selection.Load(flag.Arg(0))
	if err != nil {
		return err
	}
	if *train == "" {
		selection.Report(ctx, os.Stdout, questions, o)
		return nil
	}
	var source bytes.Buffer
	selection.Train(&source, questions)
	formatted, err := format.Source(source.Bytes())
	if err != nil {
		return err
	}
	return os.WriteFile(*train, formatted, 0o644)
}
