// Command extract measures the page reader beside its peers, and trains its model.
//
//	go run ./extract [-python PATH] compare DATA
//	go run ./extract validate DATA
//	go run ./extract [-o FILE] train DATA
//
// DATA holds the pages as *.jsonl.gz, and their scorer, score.py. Compare needs
// a Python with the packages in requirements.txt; validate leaves the peers out.
package main

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
)

func main() {
	python := flag.String("python", "python3", "the Python that runs the scorer and the Python peers")
	model := flag.String("o", "../internal/maincontent/model.bin", "where train writes the model")
	flag.Parse()
	if err := run(flag.Arg(0), flag.Arg(1), *python, *model); err != nil {
		fmt.Fprintln(os.Stderr, "extract:", err)
		os.Exit(1)
	}
}

func run(command, dir, python, model string) error {
	if command != "train" && command != "validate" && command != "compare" {
		return errors.New("usage: extract [flags] compare|validate|train DATA")
	}
	runtime.GOMAXPROCS(1)
	pages, err := loadPages(dir)
	if err != nil {
		return err
	}
	if command != "train" {
		return compare(pages, dir, python, command == "compare")
	}
	file, err := binary.Append(nil, binary.LittleEndian, train(prepare(pages)))
	if err != nil {
		return err
	}
	return os.WriteFile(model, file, 0o644)
}
