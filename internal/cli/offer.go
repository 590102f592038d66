package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// offerModel asks a person at a terminal who has no model, once ever, whether to
// download one. Call it before the models are opened and progress is shown.
// Whatever happens, the run can go on.
func (c *cli) offerModel(ctx context.Context) {
	if named, _, _ := c.app.ModelIDs(); named != "" || c.json || c.quiet || !isTerminal(c.stdin) || !isTerminal(c.stderr.File) {
		return
	}
	if entries, err := c.app.Catalog().List(ctx); err != nil || hasDefault(entries) || !c.app.FirstOffer() {
		return
	}
	s := c.app.Catalog().Suggest()
	fmt.Fprintf(c.stderr, "There is no model on this machine. Without one, forage quotes its sources;\nwith one, it writes a report. Download %s (about %s)? [y/N] ",
		c.stderr.style(bold, s.ID), byteSize(s.Size))
	if !c.readYes(ctx) {
		c.note("To get one later, %s.", c.howToGetModel())
	} else if err := c.pullModel(ctx, s.ID); err == nil {
		c.app.Flags.Model = s.ID
	} else if ctx.Err() == nil {
		c.note("warning: %v\nGoing on without a model. To try again, %s.", err, c.howToGetModel())
	}
}

func (c *cli) readYes(ctx context.Context) bool {
	typed := make(chan string, 1)
	go func() {
		line := make([]byte, 1024)
		n, _ := c.stdin.Read(line) // a terminal gives a line at a time; an error is a no
		typed <- string(line[:n])
	}()
	select {
	case answer := <-typed:
		if !strings.HasSuffix(answer, "\n") {
			fmt.Fprintln(c.stderr)
		}
		return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
	case <-ctx.Done():
		fmt.Fprintln(c.stderr)
		return false
	}
}
