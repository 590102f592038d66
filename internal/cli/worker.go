package cli

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/forage/forage/store"
)

func init() { commands = append(commands, (*cli).workerCommand, (*cli).cancelCommand) }

func (c *cli) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Do the runs that a server has queued",
		Long: `Do the runs that "forage serve" has queued. With FORAGE_DATABASE_URL, workers on
any number of machines share one queue and one memory. A worker that is stopped
hands its runs back; those of one that dies are taken up within seconds.`,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{uses: "models search guard"},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if c.app.Flags.NoSave {
				return usageError("a worker cannot do without saving; leave out --no-save")
			}
			return c.app.WorkWhileAble(cmd.Context(), c.logger())
		},
	}
	cmd.Flags().Uint8Var(&c.app.Concurrency, "concurrency", 0, "do `N` runs at once (default: as many as the model's server takes)")
	return cmd
}

// logger logs to stderr: as JSON with --json, and only warnings with -q.
func (c *cli) logger() *slog.Logger {
	var o slog.HandlerOptions
	if c.quiet {
		o.Level = slog.LevelWarn
	}
	if c.json {
		return slog.New(slog.NewJSONHandler(c.stderr, &o))
	}
	return slog.New(slog.NewTextHandler(c.stderr, &o))
}

func (c *cli) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "cancel ID",
		Short:             "Stop a run, in whatever process it is",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: c.withStore(func(ctx context.Context, s *store.Store, args []string) error {
			if err := s.Cancel(ctx, "", args[0]); err != nil {
				return err
			}
			entry, err := s.Find(ctx, "", args[0])
			if err != nil {
				return err
			}
			if c.json {
				return c.printJSON(entry)
			}
			_, err = fmt.Fprintf(c.stdout, "Run %s is %s.\n", entry.ID, entry.Status)
			return err
		}),
	}
}
