// Passage trains the model that selects passages. Its figures come from bench/evidence.
//
//	go run ./passage -common ../internal/rank/common.go DATA/questions
//	go run ./passage -train ../internal/rank/trained.go DATA/questions
package main

import (
	"bytes"
	"errors"
	"flag"
	"go/format"
	"io"
	"log"
	"os"

	"github.com/forage/forage/bench/internal/selection"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	train := flag.String("train", "", "train on every question, and write the model to this `file`")
	common := flag.String("common", "", "write the list of everyday words to this `file`; train afterwards")
	flag.Parse()
	if flag.NArg() != 1 || (*train == "") == (*common == "") {
		return errors.New("usage: passage (-train FILE | -common FILE) FOLDER, where FOLDER holds the questions")
	}
	questions, err := selection.Load(flag.Arg(0))
	if err != nil {
		return err
	}
	if *common != "" {
		return generate(*common, selection.WriteCommon, questions)
	}
	return generate(*train, selection.Train, questions)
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
