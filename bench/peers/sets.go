package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/forage/forage/bench/internal/measure"
)

// answerable stands for the other sets together, but for the unanswerable one.
const answerable = "all answerable"

func (s scored) isIn(set string) bool {
	return s.set == set || set == answerable && s.set != unanswerable
}

// printSets prints what each system's answers hold, for each set of questions.
func printSets(w io.Writer, rows []row) {
	names := []string{"system", "set", "n", "seconds", "key facts in the model's words", "with quotations", "in the first sentence", "declined", "sentences written", "left out"}
	fmt.Fprintf(w, "\n| %s |\n%s|\n", strings.Join(names, " | "), strings.Repeat("| --- ", len(names)))
	for _, all := range rows {
		for _, set := range []string{answerable, manuals, news, open, unanswerable} {
			r := row{all.system, slices.DeleteFunc(slices.Clone(all.runs), func(s scored) bool { return !s.isIn(set) })}
			if len(r.runs) == 0 {
				continue
			}
			percent := func(value func(scored) float64) string {
				sum := 0.0
				for _, share := range measure.Of(r.runs, value) {
					sum += share
				}
				if set == unanswerable {
					return "–"
				}
				return fmt.Sprintf("%.0f%%", 100*sum/float64(len(r.runs)))
			}
			leftOut := total(r.runs, func(s scored) int { return len(s.LeftOut) })
			fmt.Fprintf(w, "| %s | %s | %d | %s | %s | %s | %s | %d | %.0f | %.0f |\n", r.system, set, len(r.runs), r.costs(seconds),
				percent(func(s scored) float64 { return s.ownFacts }), percent(func(s scored) float64 { return s.facts }), percent(func(s scored) float64 { return s.firstFacts }),
				r.count(func(s scored) bool { return s.Declined }), leftOut+total(r.runs, func(s scored) int { return s.written }), leftOut)
		}
	}
}
