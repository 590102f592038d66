// Width times every job through the command line, the library, HTTP and MCP, on a
// small input and on one ten times as large.
//
//	go run ./width -forage BINARY [-n 3] [-only REGEXP] [-scale 10] [-wall] [-v] DATA
//
// DATA holds the folders questions and extract. It needs Linux and GNU time. The web and
// the model are stand-ins in this process, and what they cost is not counted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/forage/forage/bench/internal/measure"
	"github.com/forage/forage/internal/text"
)

type bench struct {
	forage, home  string
	n, scale      int
	wall, verbose bool
	jobs          []job
	costs         map[cell][]measure.Cost
}

type cell struct {
	job, door string
	scale     int
}

func main() {
	log.SetFlags(0)
	b := bench{costs: map[cell][]measure.Cost{}}
	flag.StringVar(&b.forage, "forage", "", "the forage `binary`")
	flag.IntVar(&b.n, "n", 3, "how many of each to measure")
	flag.IntVar(&b.scale, "scale", 10, "how many times larger the large input is")
	flag.BoolVar(&b.wall, "wall", false, "print wall time, not CPU time")
	flag.BoolVar(&b.verbose, "v", false, "show the start of each result")
	only := flag.String("only", "", "measure the jobs that match this `regexp`")
	library := flag.Bool("library", false, "be the process that calls the library")
	flag.Parse()
	var err error
	if *library {
		err = serveLibrary(context.Background())
	} else {
		err = b.run(context.Background(), flag.Arg(0), *only)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, folder, only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil || b.forage == "" || b.n < 1 || b.scale < 2 {
		return errors.Join(err, errors.New("usage: width -forage BINARY [-n N] [-only REGEXP] [-scale N] [-wall] [-v] DATA"))
	}
	if b.forage, err = filepath.Abs(b.forage); err != nil {
		return err
	}
	b.jobs = slices.DeleteFunc(jobs(), func(j job) bool { return !wanted.MatchString(j.name) })
	data, err := load(folder)
	if err != nil {
		return err
	}
	if b.home, err = os.MkdirTemp("", "width"); err != nil {
		return err
	}
	defer os.RemoveAll(b.home)
	for _, scale := range []int{1, b.scale} {
		if err := b.measureAt(ctx, data, scale); err != nil {
			return err
		}
	}
	b.print()
	return nil
}

// measureAt gives each door the same inputs, and a copy of the same memory.
func (b *bench) measureAt(ctx context.Context, data *data, scale int) error {
	w, err := newWorld(ctx, b, data, scale)
	if err != nil {
		return err
	}
	defer w.close()
	for _, d := range doors {
		if err := w.restoreMemory(); err != nil {
			return err
		}
		if err := b.measureThrough(ctx, w, d); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) measureThrough(ctx context.Context, w *world, d door) error {
	do, stop, err := d.open(ctx, w)
	if err != nil {
		return fmt.Errorf("start %s: %w", d.name, err)
	}
	defer stop()
	for _, j := range b.jobs {
		for _, in := range w.inputs[j.name] {
			if !d.offers(j) {
				break
			}
			if err := w.expect(in); err != nil {
				return err
			}
			out, cost, err := do(j, in)
			if err != nil {
				return fmt.Errorf("%s, through %s at scale %d: %w", j.name, d.name, w.scale, err)
			}
			if b.verbose {
				log.Printf("%s, %s, ×%d: %.0f ms, %d bytes: %q", j.name, d.name, w.scale, 1000*cost.CPUSeconds, len(out), text.Shorten(out, 160))
			}
			at := cell{j.name, d.name, w.scale}
			b.costs[at] = append(b.costs[at], cost)
		}
	}
	return nil
}

func (b *bench) print() {
	unit, ms := "CPU", func(c measure.Cost) float64 { return 1000 * c.CPUSeconds }
	if b.wall {
		unit, ms = "wall time", func(c measure.Cost) float64 { return 1000 * c.Seconds }
	}
	fmt.Printf("Milliseconds of %s, the median of %d: on the small input / on one %d times as large.\n\n", unit, b.n, b.scale)
	fmt.Println("| job | small input | CLI | library | HTTP | MCP | CLI, peak MB |\n|" + strings.Repeat(" --- |", 7))
	for _, j := range b.jobs {
		row := []string{j.name, j.small}
		for _, d := range doors {
			row = append(row, b.pair(j, d, ms))
		}
		row = append(row, b.pair(j, doors[0], func(c measure.Cost) float64 { return c.PeakMB }))
		fmt.Println("|", strings.Join(row, " | "), "|")
	}
}

func (b *bench) pair(j job, d door, value func(measure.Cost) float64) string {
	if !d.offers(j) {
		return ""
	}
	at := func(scale int) string {
		return measure.Number(measure.Of(b.costs[cell{j.name, d.name, scale}], value).Median())
	}
	return at(1) + " / " + at(b.scale)
}
