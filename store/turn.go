package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/research"
)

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
