// Overhead measures what forage itself costs: its start, a standard run with the
// model aside, and fetch over MCP beside mcp-server-fetch.
//
//	go run ./overhead -forage BINARY [-baseline BINARY] [-mcp-server-fetch VENV] DATA
//
// DATA holds the folders questions and extract.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/measure"
)

// page is a web page as its site served it.
type page struct {
	HTML string `json:"html"`
	Text string `json:"text"`
}

type bench struct {
	forage, baseline, peer string
	n                      int
	builds                 []build
}

// build is a forage binary with a home folder of its own.
type build struct{ name, path, home string }

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.forage, "forage", "", "the forage `binary`")
	flag.StringVar(&b.baseline, "baseline", "", "another forage `binary`, which does each job in turn with the first")
	flag.StringVar(&b.peer, "mcp-server-fetch", "", "a Python `environment` with mcp-server-fetch")
	flag.IntVar(&b.n, "n", 30, "how many of each to measure")
	flag.Parse()
	if err := b.run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, data string) error {
	if b.forage == "" || b.n < 1 {
		return errors.New("usage: overhead -forage BINARY [-baseline BINARY] [-mcp-server-fetch VENV] [-n N] DATA")
	}
	questions, err := dataset.Load[dataset.Question](filepath.Join(data, "questions"))
	if err != nil {
		return err
	}
	pages, err := dataset.Load[page](filepath.Join(data, "extract"))
	if err != nil {
		return err
	}
	for _, given := range []build{{name: "forage", path: b.forage}, {name: "baseline", path: b.baseline}} {
		if given.path == "" {
			continue
		}
		if given.path, err = filepath.Abs(given.path); err != nil {
			return err
		}
		if given.home, err = os.MkdirTemp("", "overhead"); err != nil {
			return err
		}
		defer os.RemoveAll(given.home)
		b.builds = append(b.builds, given)
	}

	fmt.Println("Medians, with the range.\n\n| job | build | n | wall time, ms | CPU, ms | peak MB |\n| --- | --- | --- | --- | --- | --- |")
	if err := b.start(ctx); err != nil {
		return err
	}
	if err := b.onFrozenWeb(ctx, spread(questions, b.n, func(q dataset.Question) bool { return q.Set == "realtimeqa" })); err != nil {
		return err
	}
	marked := func(p page) bool { return p.HTML != "" && p.Text != "" }
	if err := b.onSavedPages(ctx, spread(pages, b.n*pagesPerRun, marked)); err != nil {
		return err
	}
	return b.fetchOverMCP(ctx, spread(pages, b.n, marked))
}

// spread takes up to n of the fitting items, evenly from first to last.
func spread[T any](items []T, n int, fits func(T) bool) (taken []T) {
	var fitting []T
	for _, item := range items {
		if fits(item) {
			fitting = append(fitting, item)
		}
	}
	n = min(n, len(fitting))
	for i := range n {
		taken = append(taken, fitting[i*len(fitting)/n])
	}
	return taken
}

func (b build) command(env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.path, args...)
	cmd.Dir, cmd.Env = b.home, measure.Env(b.home, env...)
	return cmd
}

func (b *bench) start(ctx context.Context) error {
	costs := costs{}
	for range b.n {
		for _, build := range b.builds {
			cost, err := measure.Run(ctx, build.command(nil, "--version"), time.Minute)
			if err != nil || cost.Status != 0 {
				return fmt.Errorf("%s --version: status %d, %w", build.name, cost.Status, err)
			}
			costs[build] = append(costs[build], cost)
		}
	}
	b.print("`forage --version`", costs)
	return nil
}

// costs holds what a job took each build. The builds take turns, so that a change in the machine's speed meets them alike.
type costs map[build][]measure.Cost

func (b *bench) print(job string, all costs) {
	for _, build := range b.builds {
		costs := all[build]
		fmt.Printf("| %s | %s | %d | %s | %s | %s |\n", job, build.name, len(costs),
			measure.Of(costs, func(c measure.Cost) float64 { return 1000 * c.Seconds }),
			measure.Of(costs, func(c measure.Cost) float64 { return 1000 * c.CPUSeconds }),
			measure.Of(costs, func(c measure.Cost) float64 { return c.PeakMB }))
	}
}
