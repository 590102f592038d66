package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/forage/forage/bench/internal/dataset"
)

//go:embed judge.py
var judgeScript string

// row is one system's runs in one setting.
type row struct {
	system string
	runs   []scored
}

type scored struct {
	result
	set string
	// The shares of the key facts in the report, in what the model wrote, and in the first sentence.
	facts, ownFacts, firstFacts float64

	gold    bool
	ownGold bool   // in what the model wrote
	short   int    // cited sentences by the model that are too short to judge
	control []pair // for the first quotation, which the judge ought to pass
	words   int
	written int      // sentences by the model
	cited   []citing // those that cite
	// judged and supported count the sentences in cited. The firm ones are those that the report does not mark as unclear.
	judged, supported         int
	firmJudged, firmSupported int
	controlPassed             bool
}

// citing is a sentence with a citation.
type citing struct {
	pairs   []pair // with what it cites; empty if no such page exists
	unclear bool
}

// pair is a question to the judge.
type pair struct {
	Premise string `json:"premise"`
	Claim   string `json:"claim"`
}

// score reads the reports, and returns a row for each system and setting. One
// comes twice if it has run on questions that the others have not.
func (o *options) score(ctx context.Context, systems []system, questions []dataset.Question, results []result) ([]row, error) {
	var runs []scored
	var pairs []pair
	for _, r := range results {
		if !slices.ContainsFunc(systems, func(s system) bool { return s.ran(r) }) {
			continue
		}
		i := slices.IndexFunc(questions, func(q dataset.Question) bool { return q.ID == r.Question })
		if i < 0 || r.Model != o.model {
			return nil, fmt.Errorf("%s has a result for another model or other data: name a new file with -out", o.out)
		}
		run := read(r, &questions[i])
		runs, pairs = append(runs, run), append(pairs, run.control...)
		for _, s := range run.cited {
			pairs = append(pairs, s.pairs...)
		}
	}
	labels, err := o.label(ctx, pairs)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		runs[i].tally(labels)
	}
	return compare(systems, runs), nil
}

// compare returns the systems' runs on the questions that all of them have run.
func compare(systems []system, runs []scored) []row {
	var rows, more []row
	tried := map[string]int{}
	for _, s := range systems {
		own := row{system: s.String()}
		for _, run := range runs {
			if s.ran(run.result) {
				own.runs = append(own.runs, run)
				tried[run.Question]++
			}
		}
		if own.runs != nil {
			rows = append(rows, own)
		}
	}
	for i, all := range rows {
		rows[i].runs = slices.DeleteFunc(slices.Clone(all.runs), func(run scored) bool { return tried[run.Question] < len(rows) })
		if len(rows[i].runs) < len(all.runs) {
			more = append(more, row{all.system + everyRun, all.runs})
		}
	}
	return slices.DeleteFunc(append(rows, more...), func(r row) bool { return len(r.runs) == 0 })
}

const everyRun = ", every run"

func read(r result, q *dataset.Question) scored {
	run := scored{result: r, set: q.Set}
	pairs := func(claim string, cites []string) (pairs []pair) {
		for _, url := range cites {
			if i, ok := r.Pages[url]; ok {
				for _, premise := range premises(q.Pages[i].Title+".\n"+q.Pages[i].Text, claim) {
					pairs = append(pairs, pair{premise, claim})
				}
			}
		}
		return pairs
	}
	var all, own []string
	for _, s := range r.sentences() {
		if all = append(all, s.Text); s.Quote == "" {
			own = append(own, s.Text)
		}
		words, gold := len(strings.Fields(s.Text)), q.AnsweredBy(s.Text)
		run.words, run.gold, run.ownGold = run.words+words, run.gold || gold, run.ownGold || gold && s.Quote == ""
		switch {
		case s.Quote != "":
			if run.control == nil && len(r.Calls) == 0 {
				run.control = pairs(s.Quote, s.Cites)
			}
		case words < minWords:
			run.short += min(1, len(s.Cites))
		default:
			if run.written++; len(s.Cites) > 0 {
				run.cited = append(run.cited, citing{pairs(s.Text, s.Cites), s.Unclear})
			}
		}
	}
	run.facts, run.ownFacts, run.firstFacts = q.FactsIn(all...), q.FactsIn(own...), q.FactsIn(all[:min(1, len(all))]...)
	return run
}

// tally counts a sentence as supported if any page that it cites entails it.
func (s *scored) tally(labels map[pair]string) {
	entails := func(p pair) bool { return labels[p] == "entailment" }
	for _, c := range s.cited {
		if slices.ContainsFunc(c.pairs, func(p pair) bool { return labels[p] == "" }) {
			continue
		}
		supported := 0
		if slices.ContainsFunc(c.pairs, entails) {
			supported = 1
		}
		s.judged, s.supported = s.judged+1, s.supported+supported
		if !c.unclear {
			s.firmJudged, s.firmSupported = s.firmJudged+1, s.firmSupported+supported
		}
	}
	s.control = slices.DeleteFunc(s.control, func(p pair) bool { return labels[p] == "" })
	s.controlPassed = slices.ContainsFunc(s.control, entails)
}

// label has the judge label the pairs that it has not seen. It keeps its labels beside the results.
func (o *options) label(ctx context.Context, pairs []pair) (map[pair]string, error) {
	path := strings.TrimSuffix(o.out, ".jsonl") + ".labels.jsonl"
	labels, err := loadLabels(path)
	if err != nil || o.judge == "" {
		return labels, err
	}
	var input bytes.Buffer
	for _, p := range pairs {
		if _, seen := labels[p]; !seen {
			labels[p] = ""
			_ = json.NewEncoder(&input).Encode(p)
		}
	}
	if input.Len() > 0 {
		cmd := exec.CommandContext(ctx, python(o.judge), "-c", judgeScript, path)
		cmd.Stdin, cmd.Stderr = &input, os.Stderr
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("the judge: %w", err)
		}
	}
	return loadLabels(path)
}

func loadLabels(path string) (map[pair]string, error) {
	lines, err := load[struct {
		pair
		Label string `json:"label"`
	}](path)
	labels := map[pair]string{}
	for _, line := range lines {
		labels[line.pair] = line.Label
	}
	return labels, err
}
