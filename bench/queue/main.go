//go:build unix

// Command queue tests and times the queue of runs, with real `forage worker`
// processes, a stand-in web, and a stand-in model with a fixed delay for each worker.
//
//	go run ./queue -forage ../forage [-postgres] faults|takeover|throughput
//
// faults kills workers at random moments, and fails if a run is lost or doubled.
// takeover times how soon a killed worker's run is taken up again.
// throughput compares four workers with one.
//
// With -postgres it starts a cluster of its own, with the programs that
// pg_config names, and faults also restarts that without warning.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os/signal"
	"syscall"
	"time"
)

type settings struct {
	program  string
	postgres bool
	runs     int
	seed     uint64
	delay    time.Duration // of each model call
	lease    time.Duration // 0 is forage's default
}

func main() {
	var s settings
	flag.StringVar(&s.program, "forage", "forage", "the program to test")
	flag.BoolVar(&s.postgres, "postgres", false, "use PostgreSQL, not SQLite")
	flag.IntVar(&s.runs, "runs", 0, "how many runs (default 200 for faults, 40 for throughput)")
	flag.Uint64Var(&s.seed, "seed", 1, "of the moments and the workers chosen for killing")
	flag.DurationVar(&s.delay, "delay", 250*time.Millisecond, "of each model call")
	flag.Parse()
	trial := map[string]func(context.Context, settings) (string, error){"faults": faults, "takeover": takeover, "throughput": throughput}[flag.Arg(0)]
	if trial == nil {
		log.Fatal("name a trial: faults, takeover or throughput")
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	result, err := trial(ctx, s)
	stop()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}
