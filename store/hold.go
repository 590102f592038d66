package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/research"
)

// Pulse is the longest that a live run goes between two signs of life.
const Pulse = 500 * time.Millisecond

// silence is how long a run must give no sign of life to be taken for killed.
const silence = 4 * Pulse

// hold is a process's claim on a run that is not the queue's. It stands where a
// job does, as a number below zero, so a process that was only taken for
// killed stores no report, and stops.
type hold struct {
	job int64
	id  atomic.Value // of the run, once it has begun
}

type holdKey struct{}

// jobOf returns the job under which ctx works on a run, which is 0 without a hold.
func jobOf(ctx context.Context, id string) int64 {
	if h, ok := ctx.Value(holdKey{}).(*hold); ok && h.id.Load() == id {
		return h.job
	}
	return 0
}

// Hold keeps a run from being done twice at once; forage's Research calls it. It
// gives [ErrRunning] if r.ID names a run that is live, in any process. Telling
// that from one that was killed takes up to two seconds.
//
// A run that begins in the returned context is live until release is called. The
// context ends, with a cause, if the run is cancelled, forgotten or resumed elsewhere.
func (s *Store) Hold(ctx context.Context, r research.Request) (held context.Context, release func(), err error) {
	if turnOf(ctx, r.ID) != nil { // the queue sees to all of this
		return ctx, func() {}, nil
	}
	if r.ID != "" && s.live(ctx, r.Owner, r.ID) {
		return nil, nil, refuse("%w; wait for it, or stop it with `forage cancel %s`", ErrRunning, r.ID)
	}
	h := &hold{job: -1 - rand.Int64()}
	held, end := context.WithCancelCause(context.WithValue(ctx, holdKey{}, h))
	var beating sync.WaitGroup
	beating.Go(func() {
		for httpx.Sleep(held, Pulse) == nil {
			if id, begun := h.id.Load().(string); begun {
				if lost := s.beat(held, id, h.job); lost != nil {
					end(lost)
				}
			}
		}
	})
	return held, func() { end(nil); beating.Wait() }, nil
}

// live watches a run for a sign of life. It compares no clocks, as machines may
// disagree. A database that fails shows none, and is reported by Begin.
func (s *Store) live(ctx context.Context, owner, id string) bool {
	look := func() (p Progress) {
		_ = s.read(ctx, func(t tx) error {
			found, err := progress(t, `id = $1 AND owner = $2`, id, owner)
			if len(found) > 0 {
				p = found[0]
			}
			return err
		})
		return p
	}
	first := look()
	for start := time.Now(); first.Status == research.Running && time.Since(start) < silence && httpx.Sleep(ctx, Pulse/10) == nil; {
		if now := look(); now != first {
			return now.Status == research.Running || now.Status.Finished()
		}
	}
	return false
}

// beat gives a sign of life, and says why the run is no longer the job's, if it is not.
func (s *Store) beat(ctx context.Context, id string, job int64) (lost error) {
	var now Progress
	found := false
	err := s.write(ctx, func(t tx) (err error) {
		found, err = t.row([]any{&now.Job, &now.Status}, `UPDATE entries SET beats = beats + 1 WHERE id = $1 RETURNING job, status`, id)
		return err
	})
	switch {
	case err != nil: // the database is away, and the run goes on
	case !found:
		return errors.New("the run was forgotten by another process")
	case now.Job != job:
		return errors.New("the run was resumed by another process")
	case now.Status == research.Cancelled:
		return fmt.Errorf("the run was cancelled by another process; `forage resume %s` goes on with it", id)
	}
	return nil
}
