package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/maincontent"
)

// reading is what one reader made of all pages.
type reading struct {
	Name    string   `json:"name"`
	Texts   []string `json:"texts"`   // in the pages' order
	Seconds float64  `json:"seconds"` // of CPU time
}

func compare(pages []*page, dir, python string, withPeers bool) error {
	readings := []reading{measure("forage", pages, readWithForage)}
	if withPeers {
		others, err := pythonPeers(pages, python)
		if err != nil {
			return err
		}
		readings = append(readings, measure("go-readability", pages, goReadability), measure("go-trafilatura", pages, goTrafilatura))
		readings = append(readings, others...)
	}
	readings[0].Texts = heldOut(pages)

	var byType []string
	fmt.Println("| reader | wcxb F1 | aeb F1 | multi F1 | CPU ms a page |\n| --- | ---: | ---: | ---: | ---: |")
	for i, r := range readings {
		f1, err := score(pages, r.Texts, dir, python)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3f | %.3f | %.3f | %.2f |\n", r.Name, f1["wcxb"].F1, f1["aeb"].F1, f1["multi"].F1,
			1000*r.Seconds/float64(len(pages)))
		for _, set := range slices.Sorted(maps.Keys(f1)) {
			if kind, ok := strings.CutPrefix(set, "wcxb/"); ok && i == 0 {
				byType = append(byType, fmt.Sprintf("%s %.3f", kind, f1[set].F1))
			}
		}
	}
	fmt.Printf("\nforage's F1 is cross-validated in %d folds by domain. On wcxb: %s.\n", folds, strings.Join(byType, ", "))
	return nil
}

func measure(name string, pages []*page, read func(source []byte, url string) string) reading {
	r := reading{Name: name}
	runtime.GC()
	start := cpuTime()
	for _, p := range pages {
		r.Texts = append(r.Texts, read([]byte(p.HTML), p.URL))
	}
	r.Seconds = (cpuTime() - start).Seconds()
	return r
}

// heldOut reads the pages again, each with a model that has not seen its site,
// as the shipped model has seen them all.
func heldOut(pages []*page) []string {
	texts := make([]string, len(pages))
	shipped := maincontent.Trained()
	defer func(original maincontent.Model) { *shipped = original }(*shipped)
	crossValidate(prepare(pages), func(m *maincontent.Model, held []*page) {
		*shipped = *m
		for _, p := range held {
			texts[slices.Index(pages, p)] = readWithForage([]byte(p.HTML), p.URL)
		}
	})
	return texts
}

func readWithForage(source []byte, url string) string {
	doc, err := extract.HTML(source, url)
	if err != nil {
		return ""
	}
	return doc.Text()
}

// score returns the F1 of each set, and of each type of page as "set/type".
func score(pages []*page, texts []string, dir, python string) (f1 map[string]struct{ F1 float64 }, err error) {
	file, err := os.CreateTemp("", "predictions-*.jsonl")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	for i, p := range pages {
		if err := json.NewEncoder(file).Encode(map[string]string{"id": p.ID, "text": texts[i]}); err != nil {
			return nil, err
		}
	}
	gold, _ := filepath.Glob(filepath.Join(dir, "*.jsonl.gz"))
	args := append([]string{filepath.Join(dir, "score.py"), "--json", "--pred", file.Name()}, gold...)
	err = runPython(python, args, nil, &f1)
	return f1, err
}

// runPython decodes the JSON that a script prints.
func runPython(python string, args []string, input []byte, result any) error {
	cmd := exec.Command(python, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w; name one that has extract/requirements.txt with -python", python, err)
	}
	return json.Unmarshal(output, result)
}
