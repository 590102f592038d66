package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/weburl"
)

// Forget removes a run, a note or a chat, with its saved report, its events and
// the pages that nothing else uses. A SQLite file is then rewritten, so that
// none of its text stays. A worker that has the run in hand drops it.
func (s *Store) Forget(ctx context.Context, owner, id string) (Entry, error) {
	entry, err := s.Find(ctx, owner, id)
	if err != nil {
		return entry, err
	}
	if s.opts.ReadOnly {
		return entry, ErrReadOnly
	}
	// The caches go first: if that fails, the entry is still there to try again.
	var urls []string
	if err := s.read(ctx, func(t tx) (err error) { urls, err = ownURLs(t, entry.ID); return err }); err != nil {
		return entry, err
	}
	if s.opts.Forget != nil && entry.Kind != Note {
		if err := s.opts.Forget(urls); err != nil {
			return entry, fmt.Errorf("clear the cache: %w", err)
		}
	}
	err = s.write(ctx, func(t tx) error { return errors.Join(s.deleteEntry(t, entry.ID), s.removeFiles(entry.ID)) })
	if err != nil {
		return entry, err
	}
	if err := s.scrub(context.WithoutCancel(ctx)); err != nil {
		return entry, fmt.Errorf("%s is forgotten, but traces of it may be left: %w", entry.ID, s.failure(err))
	}
	return entry, nil
}

func (s *Store) deleteEntry(t tx, id string) error {
	// This waits for a Finish that is under way, so that its links are seen.
	if err := t.exec(`UPDATE entries SET status = 'cancelled' WHERE id = $1`, id); err != nil {
		return err
	}
	items, err := column[int64](t, `DELETE FROM links WHERE entry = $1 RETURNING item`, id)
	if err != nil {
		return err
	}
	purge := len(items) > 1 && s.beforePurge != ""
	if purge {
		if err := t.exec(s.beforePurge); err != nil {
			return err
		}
	}
	for _, item := range items {
		unused, err := t.changes(`DELETE FROM items WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM links WHERE item = $1)`, item)
		if unused {
			err = t.exec(`DELETE FROM terms WHERE rowid = $1`, item)
		}
		if err != nil {
			return err
		}
	}
	if purge {
		if err := t.exec(s.afterPurge); err != nil {
			return err
		}
	}
	var job int64
	if _, err := t.row([]any{&job}, `DELETE FROM entries WHERE id = $1 RETURNING job`, id); err != nil {
		return err
	}
	return deleteJob(t, job)
}

// visits returns the URLs that the entries which meet a condition have used.
func visits(t tx, where, id string) ([]string, error) {
	lists, err := column[string](t, `SELECT urls FROM visits WHERE `+where, id)
	if err != nil {
		return nil, err
	}
	var urls []string
	for _, lines := range lists {
		urls = slices.AppendSeq(urls, strings.SplitSeq(lines, "\n"))
	}
	names, err := column[string](t, `SELECT name FROM steps WHERE `+where, id)
	for _, name := range names {
		if i := strings.Index(name, "http"); i >= 0 && weburl.Is(name[i:]) {
			urls = append(urls, name[i:])
		}
	}
	return urls, err
}

// addVisits records urls, and those in the entry's steps, for Forget.
func addVisits(t tx, id string, urls []string) error {
	known, err := visits(t, `entry = $1`, id)
	urls = slices.DeleteFunc(append(known, urls...), func(url string) bool { return !weburl.Is(url) })
	if err != nil || len(urls) == 0 {
		return err
	}
	for i, url := range urls {
		urls[i] = fetch.Redact(url) // a step may name a page with its password
	}
	slices.Sort(urls)
	return t.exec(`INSERT INTO visits (entry, urls) VALUES ($1, $2) ON CONFLICT (entry) DO UPDATE SET urls = $2`,
		id, text.Clean(strings.Join(slices.Compact(urls), "\n")))
}

// ownURLs returns the URLs that an entry has used and no other has.
func ownURLs(t tx, id string) ([]string, error) {
	mine, err := visits(t, `entry = $1`, id)
	if len(mine) == 0 {
		return nil, err
	}
	own := map[string]bool{}
	for _, url := range mine {
		own[url] = true
	}
	others, err := visits(t, `entry <> $1`, id)
	for _, url := range others {
		delete(own, url)
	}
	return slices.Sorted(maps.Keys(own)), err
}
