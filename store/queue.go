package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/research"
)

// This file is the store's side of forage's job queue. River hands jobs to
// workers, from its tables in the same database. A run names the one job that
// may work on it, and each write of a worker checks that, so a worker that was
// only thought dead can do no harm.

// ErrQueueFull refuses a run for which the queue has no room.
var ErrQueueFull = errors.New("the queue is full")

// NewJob adds a job to River's tables in the given transaction, and returns its ID.
type NewJob func(*sql.Tx) (int64, error)

// Enqueue records a queued run and its job, unless limit runs are unfinished.
// It leaves alone a run that has finished or is in the queue.
func (s *Store) Enqueue(ctx context.Context, r research.Request, limit int, newJob NewJob) error {
	return s.write(ctx, func(t tx) error {
		if err := t.exec(s.lock); err != nil {
			return err
		}
		known, err := entries(t, `id = $1 AND owner = $2 AND (`+finished+` OR job > 0 AND `+waiting+`)`, r.ID, r.Owner)
		if err != nil || len(known) > 0 {
			return err
		}
		var n int
		if _, err := t.row([]any{&n}, `SELECT count(*) FROM entries WHERE job > 0 AND `+waiting); err != nil {
			return err
		}
		if n >= limit {
			return refuse("%w, with %d runs unfinished; try again later, or add workers", ErrQueueFull, n)
		}
		if _, err := begin(t, r, research.Queued, 0); err != nil {
			return err
		}
		return assign(t, r.ID, newJob)
	})
}

func assign(t tx, id string, newJob NewJob) error {
	job, err := newJob(t.sql)
	if err != nil {
		return err
	}
	return t.exec(`UPDATE entries SET job = $2 WHERE id = $1`, id, job)
}

func deleteJob(t tx, job int64) error {
	if job <= 0 {
		return nil
	}
	return t.exec(`DELETE FROM river_job WHERE id = $1`, job)
}

// Requeue replaces the job of an unfinished run, if that is still p.Job. If its
// worker is taken for dead, it must also have given no sign of life since p.
func (s *Store) Requeue(ctx context.Context, p Progress, dead bool, newJob NewJob) (done bool, err error) {
	deaths := 0
	if dead {
		deaths = 1
	}
	err = s.write(ctx, func(t tx) error {
		done, err = t.changes(`UPDATE entries SET status = 'queued', deaths = deaths + $3
			WHERE id = $1 AND job = $2 AND `+waiting+` AND ($3 = 0 OR beats = $4)`, p.ID, p.Job, deaths, p.Beats)
		if !done {
			return err
		}
		if err := deleteJob(t, p.Job); err != nil {
			return err
		}
		return assign(t, p.ID, newJob)
	})
	return done && err == nil, err
}

// Cancel marks one of the owner's runs as cancelled, unless it has ended. Its steps are kept.
func (s *Store) Cancel(ctx context.Context, owner, id string) error {
	if err := s.with(ctx, owner, id, Run, func(_ tx, e Entry) error { id = e.ID; return nil }); err != nil {
		return err
	}
	return s.write(ctx, func(t tx) error {
		return t.exec(`UPDATE entries SET status = 'cancelled' WHERE id = $1 AND `+waiting, id)
	})
}

// Progress is how far a run has come.
type Progress struct {
	ID     string
	Status research.Status
	Job    int64 // 0 or less if the run is not the queue's
	Beats  int64 // grows while its worker lives
	Seq    int64 // of its last event
}

func progress(t tx, where string, args ...any) ([]Progress, error) {
	return collect(t, func(p *Progress) []any { return []any{&p.ID, &p.Status, &p.Job, &p.Beats, &p.Seq} },
		`SELECT id, status, job, beats, seq FROM entries WHERE `+where, args...)
}

// Progress reports on those of the runs that exist.
func (s *Store) Progress(ctx context.Context, ids ...string) (all []Progress, err error) {
	err = s.read(ctx, func(t tx) error {
		for chunk := range slices.Chunk(ids, 500) {
			marks, args := list(chunk)
			some, err := progress(t, `id IN `+marks, args...)
			if err != nil {
				return err
			}
			all = append(all, some...)
		}
		return nil
	})
	return all, err
}

// Taken reports on the unfinished runs whose jobs River has handed out, or no longer has.
func (s *Store) Taken(ctx context.Context) (taken []Progress, err error) {
	err = s.read(ctx, func(t tx) (err error) {
		taken, err = progress(t, `job > 0 AND `+waiting+`
			AND NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = job AND state = 'available')`)
		return err
	})
	return taken, err
}

// Event is an event of a queued run. Seq counts a run's events from 1.
type Event struct {
	Seq int64 `json:"seq"`
	event.Event
}

// Events returns up to limit events of one of the owner's runs that come after
// a sequence number, and the run as it was at that moment.
func (s *Store) Events(ctx context.Context, owner, id string, after int64, limit int) (events []Event, run Entry, err error) {
	err = s.with(ctx, owner, id, Run, func(t tx, e Entry) error {
		run = e
		var seq int64
		var stored []byte
		return t.each([]any{&seq, &stored}, func() error {
			events = append(events, Event{Seq: seq})
			return decode(stored, &events[len(events)-1].Event)
		}, `SELECT seq, event FROM events WHERE entry = $1 AND seq > $2 ORDER BY seq LIMIT $3`, e.ID, after, limit)
	})
	return events, run, err
}

// Turn is one job's work on a run.
type Turn struct {
	Request  research.Request
	Progress     // when the turn began
	Deaths   int // of the run's earlier workers

	store   *Store
	steps   map[string][]byte
	logged  int64
	report  *research.Report
	sources []*extract.Document
}

// Claim starts a job's turn. The turn is nil if the run has ended or has another job.
func (s *Store) Claim(ctx context.Context, id string, job int64) (*Turn, error) {
	turn := &Turn{Progress: Progress{ID: id, Status: research.Running, Job: job}, store: s, steps: map[string][]byte{}}
	ours := false
	err := s.write(ctx, func(t tx) (err error) {
		ours, err = t.row([]any{&turn.Beats, &turn.Seq, &turn.Deaths}, `UPDATE entries SET status = 'running', beats = beats + 1
			WHERE id = $1 AND job = $2 AND `+waiting+` RETURNING beats, seq, deaths`, id, job)
		if !ours {
			return err
		}
		turn.logged = turn.Seq
		if turn.Request, err = readRequest(t, id); err != nil {
			return err
		}
		return readSteps(t, id, turn.steps)
	})
	if err != nil || !ours {
		return nil, err
	}
	return turn, nil
}

type turnKey struct{}

// Context returns the context in which to research the run. There, Begin does
// nothing and Finish only hands its arguments to End: a worker that is stopped
// must not mark its run as cancelled, and one that cannot store a report must try again.
func (t *Turn) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, turnKey{}, t)
}

func turnOf(ctx context.Context, id string) *Turn {
	if turn, ok := ctx.Value(turnKey{}).(*Turn); ok && turn.ID == id {
		return turn
	}
	return nil
}

// Beat gives a sign of life, and stores events. After an error, call it again
// with the same events and any newer ones: none is stored twice.
func (t *Turn) Beat(ctx context.Context, events []event.Event) error {
	last := t.logged + int64(len(events))
	err := t.store.write(ctx, func(db tx) error {
		ours, err := db.changes(`UPDATE entries SET beats = beats + 1, seq = $3 WHERE id = $1 AND job = $2 AND status = 'running'`, t.ID, t.Job, last)
		if !ours {
			return err
		}
		for i, e := range events {
			stored, err := json.Marshal(e)
			if err == nil {
				err = db.exec(`INSERT INTO events (entry, seq, event) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, t.ID, t.logged+int64(i+1), stored)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		t.logged = last
	}
	return err
}

// End stores the result of researching the run, if the run is still this turn's. It may be called again.
func (t *Turn) End(ctx context.Context, report *research.Report, failure error) error {
	if report = cmp.Or(report, t.report); report == nil || !report.Status.Finished() {
		if report == nil {
			var err error
			if report, err = t.store.Report(ctx, t.Request.Owner, t.ID); err != nil {
				return err
			}
		}
		report.Status, report.Error = research.Failed, cmp.Or(failure, errors.New("the run gave no report")).Error()
	}
	if err := t.store.finish(ctx, report, t.sources, t.Job); !errors.Is(err, errNoFile) {
		return err
	}
	return nil
}
