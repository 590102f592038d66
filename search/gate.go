package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/httpx"
)

// gate is a provider's token bucket, and the rest that it is given after a
// refusal. Processes that name one folder share it through a file; where that
// cannot be written, each keeps its own.
type gate struct {
	name     string
	file     string        // empty keeps the state in memory
	readOnly bool          // the file is obeyed, and not written
	interval time.Duration // between tokens; 0 means no limit
	burst    int

	mu    sync.Mutex
	state gateState
	seen  time.Time // when the file that state came from was saved
}

type gateState struct {
	Saved    time.Time     `json:"saved"`
	Spent    float64       `json:"spent"`              // tokens missing from the bucket when it was saved
	Interval time.Duration `json:"interval,omitempty"` // what the service said of the user's plan
	Rest     time.Duration `json:"rest,omitempty"`     // left when it was saved
	Reason   string        `json:"reason,omitempty"`   // for the rest
}

// held is a search that a gate kept from being sent.
type held struct{ *limited }

func (h held) Unwrap() error { return h.limited }

func newGate(o Options, name, host string, rate float64, burst int) *gate {
	g := &gate{name: name, readOnly: o.ReadOnlyCache, burst: max(burst, 1)}
	if rate > 0 {
		g.interval = time.Duration(min(float64(time.Minute)/rate, float64(365*24*time.Hour)))
	}
	if o.StateDir != "" {
		sum := sha256.Sum256([]byte(name + " " + host))
		g.file = filepath.Join(o.StateDir, fmt.Sprintf("%x.json", sum[:8]))
	}
	return g
}

// take spends a token, waiting for one if it will come before the deadline.
// Waiters reserve nothing, so one that gives up costs the others nothing.
func (g *gate) take(ctx context.Context, deadline time.Time) error {
	for told := false; ; {
		var l limited
		g.update(g.interval > 0, func(s *gateState) {
			if l = g.delay(s); l.wait == 0 && g.interval > 0 {
				s.Spent++
			}
		})
		if l.wait == 0 {
			return nil
		}
		if limit, ok := ctx.Deadline(); l.wait > time.Until(deadline) || ok && l.wait > time.Until(limit) {
			return held{&l}
		}
		if !told && l.wait > 2*time.Second {
			told = true
			event.Warn(ctx, "waiting for %s, as %s", g.name, l.reason)
		}
		if err := httpx.Sleep(ctx, l.wait); err != nil {
			return err
		}
	}
}

// delay says how long a request must wait, and why.
func (g *gate) delay(s *gateState) limited {
	wait := time.Duration(max(s.Spent+1-float64(g.burst), 0) * float64(g.pace(s)))
	if s.Rest > wait {
		return limited{s.Reason, s.Rest}
	}
	return limited{"its allowance of requests is used up", wait}
}

func (g *gate) pace(s *gateState) time.Duration {
	if g.interval == 0 {
		return 0
	}
	return cmp.Or(s.Interval, g.interval)
}

// wait returns how long a request would have to wait now.
func (g *gate) wait() (wait time.Duration) {
	g.update(false, func(s *gateState) { wait = g.delay(s).wait })
	return wait
}

// refund gives back the token of a request that was never sent.
func (g *gate) refund() {
	g.update(g.interval > 0, func(s *gateState) { s.Spent = max(s.Spent-1, 0) })
}

// rest holds every request back for d.
func (g *gate) rest(d time.Duration, reason string) {
	g.update(true, func(s *gateState) {
		if d > s.Rest {
			s.Rest, s.Reason = d, reason
		}
	})
}

// update brings the state up to the present and hands it to fn. With save,
// what fn changes reaches other processes.
func (g *gate) update(save bool, fn func(*gateState)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if save = save && !g.readOnly && g.file != "" && os.MkdirAll(filepath.Dir(g.file), 0o700) == nil; save {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		lock := flock.New(g.file + ".lock")
		save, _ = lock.TryLockContext(ctx, time.Millisecond)
		defer lock.Close()
	}
	s, now := &g.state, time.Now().Round(0) // the wall clock also runs while a laptop sleeps
	if g.file != "" {
		var shared gateState
		if data, err := os.ReadFile(g.file); err == nil && json.Unmarshal(data, &shared) == nil && !shared.Saved.Equal(g.seen) {
			*s, g.seen = shared, shared.Saved
		}
	}
	passed := max(now.Sub(s.Saved), 0)
	s.Saved, s.Rest = now, max(s.Rest-passed, 0)
	if pace := g.pace(s); pace > 0 {
		s.Spent = max(min(s.Spent, float64(g.burst))-float64(passed)/float64(pace), 0)
	}
	fn(s)
	if save {
		data, _ := json.Marshal(s) // plain numbers and text
		if os.WriteFile(g.file+".new", data, 0o600) == nil && os.Rename(g.file+".new", g.file) == nil {
			g.seen = now
		}
	}
}
