package cli

import (
	"context"
	"errors"

	"github.com/forage/forage/research"
)

// lastRun returns the ID of the user's newest run.
func (c *cli) lastRun(context.Context) (string, error) {
	return "", errors.New("there is no run to go on from")
}

// savedAt returns the file in which a report was saved, if it was.
func (c *cli) savedAt(context.Context, *research.Report) string { return "" }
