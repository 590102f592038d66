//go:build real && unix

package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestRealFaults(t *testing.T) {
	program := filepath.Join(t.TempDir(), "forage")
	build := exec.Command("go", "build", "-o", program, "./cmd/forage")
	build.Dir = "../.."
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, postgres := range map[string]bool{"SQLite": false, "PostgreSQL": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := faults(t.Context(), settings{program: program, postgres: postgres, runs: 30, seed: 1, delay: 250 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			t.Log(result)
		})
	}
}
