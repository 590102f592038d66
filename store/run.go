package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/research"
)

// Conditions on entries. They are spelt out, so that a partial index can serve them.
const (
	finished = `status IN ('answered', 'no_answer')`
	waiting  = `status IN ('queued', 'running')`
)

var _ research.Memory = (*Store)(nil)

// Begin records that a run has started, or has started again. It takes a queued
// run away from the queue, and leaves a finished one as it is.
func (s *Store) Begin(ctx context.Context, r research.Request) error {
	if turnOf(ctx, r.ID) != nil {
		return nil
	}
	h, held := ctx.Value(holdKey{}).(*hold)
	if !held {
		h = &hold{}
	}
	begun := false
	err := s.keep(ctx, func(t tx) (err error) {
		begun, err = begin(t, r, research.Running, h.job)
		return err
	})
	if begun && err == nil {
		h.id.Store(r.ID)
	}
	return err
}

// begin records a run as a job's, unless it has finished.
func begin(t tx, r research.Request, status research.Status, job int64) (begun bool, err error) {
	request, err := json.Marshal(r)
	if err != nil {
		return false, err
	}
	begun, err = t.changes(`INSERT INTO entries (id, owner, kind, title, asked, status, private, created, follow_up, job)
		VALUES ($1, $2, 'run', $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET status = $5, job = $9, deaths = 0
		WHERE entries.owner = $2 AND entries.kind = 'run' AND NOT entries.`+finished,
		r.ID, r.Owner, title(r.Question), asked(r.Question), status, r.Private(), now(), title(r.FollowUp), job)
	if err != nil {
		return false, err
	}
	if !begun {
		own, err := entries(t, `id = $1 AND owner = $2 AND kind = 'run'`, r.ID, r.Owner)
		if len(own) == 0 {
			return false, cmp.Or(err, errTaken(r.ID))
		}
		return false, nil
	}
	return true, t.exec(`INSERT INTO bodies (entry, request) VALUES ($1, $2)
		ON CONFLICT (entry) DO UPDATE SET request = $2, body = NULL`, r.ID, request)
}

// Steps returns what SaveStep has kept of an unfinished run, by name.
func (s *Store) Steps(ctx context.Context, id string) (map[string][]byte, error) {
	if turn := turnOf(ctx, id); turn != nil {
		return turn.steps, nil
	}
	steps := map[string][]byte{}
	err := s.read(ctx, func(t tx) error { return readSteps(t, id, steps) })
	return steps, err
}

func readSteps(t tx, id string, steps map[string][]byte) error {
	var name string
	var result []byte
	return t.each([]any{&name, &result}, func() error { steps[name] = result; return nil },
		`SELECT name, result FROM steps WHERE entry = $1 ORDER BY id`, id)
}

// SaveStep keeps the result of a search, fetch or model call. If the name holds
// a URL, Forget takes it for one that the run has read.
func (s *Store) SaveStep(ctx context.Context, id, name string, result []byte) error {
	return s.keep(ctx, func(t tx) error {
		return t.exec(`INSERT INTO steps (entry, name, result) SELECT id, $2, $3 FROM entries WHERE id = $1 AND NOT `+finished,
			id, []byte(name), result)
	})
}

// Finish ends a run. An answered or unanswered one is kept with its sources, and
// is final: finishing it again changes nothing. Any other keeps its steps.
func (s *Store) Finish(ctx context.Context, report *research.Report, sources []*extract.Document) error {
	if turn := turnOf(ctx, report.ID); turn != nil {
		turn.report, turn.sources = report, sources
		return nil
	}
	if s.opts.ReadOnly {
		return nil
	}
	return s.finish(ctx, report, sources, jobOf(ctx, report.ID))
}

// finish ends a run for a job of the queue, for a hold, or with 0 for neither.
func (s *Store) finish(ctx context.Context, report *research.Report, sources []*extract.Document, job int64) error {
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	var items []*item
	if report.Status.Finished() {
		own, words := reportDocument(report), coder{}
		own.Private = slices.ContainsFunc(sources, func(doc *extract.Document) bool { return doc.Private })
		for _, doc := range append([]*extract.Document{own}, sources...) {
			item, err := newItem(doc, report.Private, words)
			if err != nil {
				return err
			}
			items = append(items, item)
		}
	}
	var fileErr error
	err = s.write(ctx, func(t tx) error {
		var owner string
		ours, err := t.row([]any{&owner}, `UPDATE entries SET status = $2, private = $3, follow_up = $5
			WHERE id = $1 AND kind = 'run' AND NOT `+finished+` AND job = $4 AND (job <= 0 OR status = 'running') RETURNING owner`,
			report.ID, report.Status, report.Private, job, title(report.FollowUp))
		if err != nil {
			return err
		}
		if !ours {
			if found, err := entries(t, `id = $1`, report.ID); len(found) == 0 && job <= 0 {
				return cmp.Or(err, notFound(report.ID))
			}
			return nil
		}
		if err := t.exec(`UPDATE bodies SET body = $2 WHERE entry = $1`, report.ID, body); err != nil || items == nil {
			return err
		}
		if err := link(t, owner, report.ID, items...); err != nil {
			return err
		}
		if err := dropSteps(t, report); err != nil {
			return err
		}
		// A file on one worker's machine could not be forgotten from another.
		if job <= 0 || !s.IsPostgres() {
			fileErr = s.saveFile(report)
		}
		return nil
	})
	return cmp.Or(err, fileErr)
}

// dropSteps deletes what only resuming needs, and keeps the URLs that the run used.
func dropSteps(t tx, report *research.Report) error {
	var urls []string
	for _, source := range report.Sources {
		urls = append(urls, source.URL)
	}
	for _, skipped := range report.Skipped {
		urls = append(urls, skipped.URL)
	}
	if err := addVisits(t, report.ID, urls); err != nil {
		return err
	}
	if err := t.exec(`UPDATE bodies SET request = NULL WHERE entry = $1`, report.ID); err != nil {
		return err
	}
	return t.exec(`DELETE FROM steps WHERE entry = $1`, report.ID)
}

// reportDocument is what recall searches of a report: its question and the sentences that it shows.
func reportDocument(report *research.Report) *extract.Document {
	doc := &extract.Document{Title: report.Question, FetchedAt: report.Created}
	for _, sentence := range report.Sentences {
		if sentence.Verdict != cite.Unsupported {
			doc.Blocks = append(doc.Blocks, extract.Block{Text: sentence.Text})
		}
	}
	return doc
}

// Report returns one of the owner's runs, finished or not.
func (s *Store) Report(ctx context.Context, owner, id string) (*research.Report, error) {
	report := research.NewReport(research.Request{})
	err := s.with(ctx, owner, id, Run, func(t tx, e Entry) error {
		var body []byte
		if _, err := t.row([]any{&body}, `SELECT body FROM bodies WHERE entry = $1`, e.ID); err != nil {
			return err
		}
		if body != nil {
			return decode(body, report)
		}
		r, err := readRequest(t, e.ID)
		report = research.NewReport(r)
		report.Status, report.Created, report.Private = e.Status, e.Created, e.Private
		return err
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

// Request returns what an unfinished run was asked. Researching it resumes the
// run. A finished one gives [ErrFinished].
func (s *Store) Request(ctx context.Context, owner, id string) (r research.Request, err error) {
	err = s.with(ctx, owner, id, Run, func(t tx, e Entry) (err error) {
		if e.Status.Finished() {
			return refusal{ErrFinished}
		}
		r, err = readRequest(t, e.ID)
		return err
	})
	return r, err
}

func readRequest(t tx, id string) (r research.Request, err error) {
	var request []byte
	if _, err := t.row([]any{&request}, `SELECT request FROM bodies WHERE entry = $1`, id); err != nil {
		return r, err
	}
	err = decode(request, &r)
	return r, err
}

// Sources returns the documents of one of the owner's runs, in the order of its Sources.
func (s *Store) Sources(ctx context.Context, owner, id string) (docs []*extract.Document, err error) {
	err = s.with(ctx, owner, id, Run, func(t tx, e Entry) (err error) {
		docs, err = documents(t, `links JOIN documents USING (item) WHERE entry = $1 AND n > 0 ORDER BY n`, e.ID)
		return err
	})
	return docs, err
}
