// Overhead measures what forage itself costs: its start, a standard run with the
// model aside, and fetch over MCP beside mcp-server-fetch.
//
//	go run ./overhead -forage BINARY [-mcp-server-fetch VENV] DATA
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
	forage, peer string
	n            int
	home         string
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.forage, "forage", "", "the forage `binary`")
	flag.StringVar(&b.peer, "mcp-server-fetch", "", "a Python `environment` with mcp-server-fetch")
	flag.IntVar(&b.n, "n", 30, "how many of each to measure")
	flag.Parse()
	if err := b.run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, data string) (err error) {
	if b.forage == "" || b.n < 1 {
		return errors.New("usage: overhead -forage BINARY [-mcp-server-fetch VENV] [-n N] DATA")
	}
	if b.forage, err = filepath.Abs(b.forage); err != nil {
		return err
	}
	questions, err := dataset.Load[dataset.Question](filepath.Join(data, "questions"))
	if err != nil {
		return err
	}
	pages, err := dataset.Load[page](filepath.Join(data, "extract"))
	if err != nil {
		return err
	}
	if b.home, err = os.MkdirTemp("", "overhead"); err != nil {
		return err
	}
	defer os.RemoveAll(b.home)

	fmt.Println("Medians, with the range.\n\n| job | n | wall time, ms | CPU, ms | peak MB |\n| --- | --- | --- | --- | --- |")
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

func (b *bench) command(env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.forage, args...)
	cmd.Dir, cmd.Env = b.home, measure.Env(b.home, env...)
	return cmd
}

func (b *bench) start(ctx context.Context) error {
	var costs []measure.Cost
	for range b.n {
		cost, err := measure.Run(ctx, b.command(nil, "--version"), time.Minute)
		if err != nil || cost.Status != 0 {
			return fmt.Errorf("forage --version: status %d, %w", cost.Status, err)
		}
		costs = append(costs, cost)
	}
	printCosts("`forage --version`", costs)
	return nil
}

func printCosts(job string, costs []measure.Cost) {
	fmt.Printf("| %s | %d | %s | %s | %s |\n", job, len(costs),
		measure.Of(costs, func(c measure.Cost) float64 { return 1000 * c.Seconds }),
		measure.Of(costs, func(c measure.Cost) float64 { return 1000 * c.CPUSeconds }),
		measure.Of(costs, func(c measure.Cost) float64 { return c.PeakMB }))
}
