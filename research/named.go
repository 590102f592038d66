package research

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/passage"
)

const (
	namedAtOnce = 16
	// maxNamed is how many documents of a large folder are announced, and how many unreadable ones warned of.
	maxNamed = 50
)

// ownSources reads the sources that the request names, and those of the run
// that it follows up. None of them is ever left behind as too slow.
func (r *run) ownSources(ctx context.Context) ([]*extract.Document, error) {
	docs, err := r.named(ctx)
	if err != nil || r.earlier == nil {
		return docs, err
	}
	before, err := r.Memory.Sources(ctx, r.req.Owner, r.earlier.ID)
	if err != nil {
		return nil, fmt.Errorf("follow up %s: %w", r.earlier.ID, err)
	}
	if !r.earlier.Private {
		before = r.admitted(ctx, before[:min(len(before), sizes[Quick].sources)])
	}
	for _, doc := range before {
		announce(ctx, doc)
	}
	return distinct(append(docs, before...)), nil
}

func (r *run) named(ctx context.Context) ([]*extract.Document, error) {
	if !r.req.namesSources() {
		return nil, nil
	}
	stage(ctx, "read")
	reading, cancel := r.within(ctx, 0.5)
	defer cancel()

	pool := passage.NewPool(passage.Query{Question: r.subject(), Chars: r.evidenceChars(sizes[r.req.Depth])})
	var read, unread int
	var failures []error
	take := func(name string, doc *extract.Document, err error) {
		if file, ok := errors.AsType[*fetch.FileError](err); ok {
			name, err = file.Path, file.Err
		}
		if err != nil {
			skip(ctx, name, err)
			if unread++; unread <= maxNamed {
				failures = append(failures, fmt.Errorf("%s could not be read: %w", name, err))
			}
			return
		}
		if read++; read <= maxNamed {
			announce(ctx, doc)
		}
		pool.Add(doc)
	}

	requests, paths := r.req.split()
	pages := make([]struct {
		doc *extract.Document
		err error
	}, len(requests))
	var group errgroup.Group
	group.SetLimit(namedAtOnce)
	for i, request := range requests {
		group.Go(func() error {
			pages[i].doc, pages[i].err = r.fetch(reading, request)
			return nil
		})
	}
	_ = group.Wait() // each page keeps its own error
	for i, page := range pages {
		take(fetch.Redact(requests[i].URL), page.doc, page.err)
	}
	for _, file := range r.req.Files {
		doc, err := r.Local.Bytes(reading, file.Name, file.Content)
		take(file.Name, doc, err)
	}
	for _, path := range paths {
		for doc, err := range r.Local.Path(reading, path) {
			take(path, doc, err)
		}
	}

	if unread > maxNamed {
		failures = append(failures, fmt.Errorf("%d more could not be read; --json lists them under skipped", unread-maxNamed))
	}
	if read == 0 && !r.searches() && r.earlier == nil {
		if len(failures) == 0 {
			return nil, fmt.Errorf("there are no documents in %s: name a file, or a folder that holds some", strings.Join(paths, " or "))
		}
		return nil, errors.Join(failures...)
	}
	for _, failure := range failures {
		event.Warn(ctx, "%v", failure)
	}
	if reading.Err() != nil {
		event.Warn(ctx, "the limit on time came before every source was read")
	}
	return distinct(pool.Docs()), nil
}

// split parts the named sources into pages and local paths.
func (r Request) split() (pages []fetch.Request, paths []string) {
	for _, source := range r.From {
		if fetch.IsURL(source) {
			pages = append(pages, fetch.Request{URL: source, Origin: fetch.Typed})
		} else {
			paths = append(paths, source)
		}
	}
	for _, url := range r.URLs {
		pages = append(pages, fetch.Request{URL: url, Origin: fetch.Asked})
	}
	return pages, paths
}

// Private reports whether a request keeps its run from every other: it reads
// the user's own files, or only the sources that it names.
func (r Request) Private() bool {
	_, paths := r.split()
	return r.namesSources() && !r.Web || len(paths)+len(r.Files) > 0
}
