package research

import (
	"context"
	"errors"

	"github.com/forage/forage/extract"
)

// ErrNotFound marks an ID that memory does not hold for its owner.
var ErrNotFound = errors.New("not found")

// Memory keeps runs and the pages that they read. The store package implements it.
// A failing Memory costs a run a warning, never its report.
type Memory interface {
	// Begin records that a run has started, or has started again.
	Begin(ctx context.Context, r Request) error
	// Steps returns what SaveStep has kept of an unfinished run, by name.
	Steps(ctx context.Context, id string) (map[string][]byte, error)
	// SaveStep keeps the result of a finished search, fetch or model call.
	SaveStep(ctx context.Context, id, name string, result []byte) error
	// Finish ends a run. An answered or unanswered one is kept with its sources,
	// and its steps are dropped; a failed or cancelled one keeps its steps.
	Finish(ctx context.Context, report *Report, sources []*extract.Document) error

	// Report returns one of the owner's runs, finished or not.
	Report(ctx context.Context, owner, id string) (*Report, error)
	// Sources returns the documents of one of the owner's runs, in the order of its Sources.
	Sources(ctx context.Context, owner, id string) ([]*extract.Document, error)
	// Pages returns at most n pages that bear on a question, best first, from
	// the owner's runs that are not private.
	Pages(ctx context.Context, owner, question string, n int) ([]*extract.Document, error)
}
