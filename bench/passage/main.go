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
	"io"
	"log"
	"os"

	"github.com/forage/forage/bench/internal/selection"
	"github.com/forage/forage/llm/ollama"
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
	common := flag.String("common", "", "write the list of everyday words to this `file`; train afterwards")
	manuals := flag.String("manuals", "", "measure on the manuals in this `folder`, $(go env GOROOT)/doc, too")
	embedder := flag.String("embed", "", "measure with this embedding `model` of the Ollama at OLLAMA_HOST too")
	flag.IntVar(&o.Every, "every", 1, "measure every `n`th question only")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("usage: passage [flags] FOLDER, where FOLDER holds the questions")
	}
	questions, err := selection.Load(flag.Arg(0))
	if err != nil {
		return err
	}
	switch {
	case *common != "":
		return generate(*common, selection.WriteCommon, questions)
	case *train != "":
		return generate(*train, selection.Train, questions)
	case *embedder != "":
		o.Embedder = ollama.New(ollama.Options{Host: os.Getenv("OLLAMA_HOST")}).Model(*embedder)
	}
	if *manuals != "" {
		if o.Unseen, err = selection.Manuals(ctx, *manuals); err != nil {
			return err
		}
	}
	return selection.Report(ctx, os.Stdout, questions, o)
}

func generate(path string, write func(io.Writer, []*selection.Question), questions []*selection.Question) error {
	var source bytes.Buffer
	write(&source, questions)
	formatted, err := format.Source(source.Bytes())
	if err != nil {
		return err
	}
	return os.WriteFile(path, formatted, 0o644)
}
