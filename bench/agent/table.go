package main

import (
	"fmt"
	"slices"
	"strings"
)

// table compares the loops on the questions that all of them have run.
func table(rows []row) string {
	names := strings.Split(*arms, ",")
	runs := map[string]int{}
	for _, r := range rows {
		runs[r.ID]++
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return runs[r.ID] < len(names) })

	var b strings.Builder
	fmt.Fprintf(&b, "| | %s |\n|---|%s\n", strings.Join(names, " | "), strings.Repeat("---:|", len(names)))
	line := func(label string, cell func(sum, n float64) string, value func(row) float64) {
		b.WriteString("| " + label + " |")
		for _, name := range names {
			var sum, n float64
			for _, r := range rows {
				if r.Arm == name {
					sum, n = sum+value(r), n+1
				}
			}
			b.WriteString(" " + cell(sum, n) + " |")
		}
		b.WriteString("\n")
	}
	share := func(label string, is func(row) bool) {
		line(label, func(sum, n float64) string { return fmt.Sprintf("%.0f of %.0f (%.0f%%)", sum, n, 100*sum/n) }, func(r row) float64 {
			if is(r) {
				return 1
			}
			return 0
		})
	}
	mean := func(label string, value func(row) float64) {
		line(label, func(sum, n float64) string { return fmt.Sprintf("%.1f", sum/n) }, value)
	}
	share("ended with the gold answer", func(r row) bool { return r.Gold })
	share("… in the model's own words", func(r row) bool { return r.Gold && !r.Quoted })
	share("fell back on quotations", func(r row) bool { return r.Quoted })
	share("called a tool", func(r row) bool { return r.Calls > 0 })
	share("a result held the gold answer", func(r row) bool { return r.Shown })
	share("repeated a call", func(r row) bool { return r.Repeats > 0 })
	share("needed a forced last turn", func(r row) bool { return r.Forced })
	share("ended in a parse error, a loop or another error", func(r row) bool { return r.EndedBroken || r.Error != "" })
	mean("inferences a run", func(r row) float64 { return float64(r.Inferences) })
	mean("tokens written a run", func(r row) float64 { return float64(r.Usage.CompletionTokens) })
	return b.String()
}
