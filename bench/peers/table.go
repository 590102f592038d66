package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/forage/forage/bench/internal/measure"
)

func seconds(s scored) float64 { return s.Seconds }

func words(s scored) float64 { return float64(s.words) }

func promptTokens(s scored) float64 { return total(s.Calls, func(c call) int { return c.Prompt }) }

func total[T any](items []T, value func(T) int) (sum float64) {
	for _, item := range items {
		sum += float64(value(item))
	}
	return sum
}

func (r row) count(is func(scored) bool) (n int) {
	for _, run := range r.runs {
		if is(run) {
			n++
		}
	}
	return n
}

// atLeast marks the figures of a row in which a run was stopped.
func (r row) atLeast() string {
	if slices.ContainsFunc(r.runs, func(s scored) bool { return s.Capped }) {
		return "≥ "
	}
	return ""
}

// costs takes a figure from each run but those that failed, which would look cheap.
func (r row) costs(value func(scored) float64) measure.Sample {
	return measure.Of(slices.DeleteFunc(slices.Clone(r.runs), func(s scored) bool { return s.Error != "" }), value)
}

// sample also leaves out the runs that have no such figure.
func (r row) sample(value func(scored) float64) measure.Sample {
	return slices.DeleteFunc(r.costs(value), func(x float64) bool { return x == 0 })
}

func printTables(w io.Writer, rows []row) {
	if len(rows) == 0 {
		return
	}
	line := func(cells ...any) {
		for _, cell := range cells {
			fmt.Fprint(w, "| ", cell, " ")
		}
		fmt.Fprintln(w, "|")
	}
	header := func(names ...any) {
		fmt.Fprintln(w)
		line(names...)
		fmt.Fprintln(w, strings.Repeat("| --- ", len(names))+"|")
	}
	fmt.Fprintf(w, "Model: %s. Medians, with the range.\n", rows[0].runs[0].Model)
	header("system", "n", "wall time, s", "first output, s", "report begins, s", "pages fetched", "calls", "prompt tokens", "output tokens", "peak MB")
	for _, r := range rows {
		cost := func(value func(scored) float64) string { return r.atLeast() + r.costs(value).String() }
		line(r.system, len(r.runs), cost(seconds),
			r.sample(func(s scored) float64 { return s.First }),
			r.sample(func(s scored) float64 { return s.Begins }),
			cost(func(s scored) float64 { return float64(s.Fetched) }),
			cost(func(s scored) float64 { return float64(len(s.Calls)) }), cost(promptTokens),
			cost(func(s scored) float64 { return total(s.Calls, func(c call) int { return c.Output }) }),
			r.sample(func(s scored) float64 { return s.PeakMB }))
	}
	header("system", "words", "gold answer", "in the model's words", "written sentences that cite", "of those, supported (95% interval)", "without those marked unclear", "too short to judge", "only quotations", "stopped or failed")
	for _, r := range rows {
		share := func(is func(scored) bool) string { return fmt.Sprintf("%d of %d", r.count(is), len(r.runs)) }
		line(r.system, r.costs(words),
			share(func(s scored) bool { return s.gold }), r.count(func(s scored) bool { return s.ownGold }),
			fmt.Sprintf("%.0f of %.0f", total(r.runs, func(s scored) int { return len(s.cited) }), total(r.runs, func(s scored) int { return s.written })),
			proportion(total(r.runs, func(s scored) int { return s.supported }), total(r.runs, func(s scored) int { return s.judged })),
			proportion(total(r.runs, func(s scored) int { return s.firmSupported }), total(r.runs, func(s scored) int { return s.firmJudged })),
			total(r.runs, func(s scored) int { return s.short }),
			r.count(func(s scored) bool { return s.Quoted }), r.count(func(s scored) bool { return s.Capped || s.Error != "" }))
	}
	for _, r := range rows {
		if n := r.count(func(s scored) bool { return len(s.control) > 0 }); n > 0 {
			fmt.Fprintf(w, "\nOf the first quotations of %s, the judge passes %d of %d.\n", r.system, r.count(func(s scored) bool { return s.controlPassed }), n)
		}
	}
}

// proportion gives k of n with its Wilson interval.
func proportion(k, n float64) string {
	if n == 0 {
		return "–"
	}
	const z = 1.96
	middle, half := (k+z*z/2)/(n+z*z), z/(n+z*z)*math.Sqrt(k*(n-k)/n+z*z/4)
	return fmt.Sprintf("%.0f of %.0f, %.0f%% (%.0f–%.0f)", k, n, 100*k/n, 100*max(0, middle-half), 100*(middle+half))
}
