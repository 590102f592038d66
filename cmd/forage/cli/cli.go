// Package cli is the command line: flags in, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/forage/forage/cmd/forage/config"
	"github.com/forage/forage/internal/membudget"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/plainjson"
	"github.com/forage/forage/internal/text/weburl"
	"github.com/forage/forage/llm/models"
)

// The exit statuses other than 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitNoAnswer    = 3 // also: a claim is unsupported
	exitInterrupted = 130
)

// ownsInterrupt annotates a command that handles Ctrl-C itself.
const ownsInterrupt = "owns-interrupt"

// cli is what the commands share.
type cli struct {
	app            *config.App
	stdin          *os.File
	stdout, stderr *stream
	json, quiet    bool
	missedChecker  atomic.Bool // a text needed the multilingual checker, which is offered once the command ends
}

// commands holds the constructor of each subcommand.
var commands = []func(*cli) *cobra.Command{
	(*cli).researchCommand, (*cli).chatCommand, (*cli).searchCommand, (*cli).fetchCommand, (*cli).checkCommand,
	(*cli).historyCommand, (*cli).showCommand, (*cli).recallCommand, (*cli).rememberCommand, (*cli).forgetCommand,
	(*cli).collectionCommand, (*cli).resumeCommand, (*cli).cancelCommand,
	(*cli).serveCommand, (*cli).workerCommand, (*cli).mcpCommand, (*cli).modelsCommand, (*cli).doctorCommand,
}

// exit is an error with an exit status. With no err, nothing is printed.
type exit struct {
	status int
	err    error
}

func (e *exit) Error() string { return fmt.Sprint(e.err) }
func (e *exit) Unwrap() error { return e.err }

func usageError(format string, args ...any) error {
	return &exit{exitUsage, fmt.Errorf(format, args...)}
}

// Main runs forage with the process's arguments, and returns its exit status.
func Main() int {
	membudget.DelayFirstCollection()
	c := &cli{app: config.New(os.Getenv), stdin: os.Stdin, stdout: newStream(os.Stdout), stderr: newStream(os.Stderr)}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	root, started := c.root(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		started = true
		signals := []os.Signal{syscall.SIGTERM, os.Interrupt}
		if cmd.Annotations[ownsInterrupt] != "" {
			signals = signals[:1]
		}
		signalled, stop := signal.NotifyContext(ctx, signals...)
		context.AfterFunc(signalled, func() {
			stop() // so that a second signal skips the clean-up
			cancel()
		})
		if err := c.app.Load(); err != nil && !isHelpOrCompletion(cmd) {
			return err
		}
		return nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	if c.missedChecker.Load() {
		c.offerEncoders(ctx, models.MultilingualChecker)
	}
	if closeErr := c.app.Close(); closeErr != nil {
		c.note("warning: %v", closeErr)
	}

	status := exitFailed
	switch e, hasStatus := errors.AsType[*exit](err); {
	case err == nil:
		return 0
	case hasStatus && e.err == nil:
		return e.status
	case ctx.Err() != nil:
		fmt.Fprintln(c.stderr, "forage: interrupted")
		return exitInterrupted
	case hasStatus:
		status = e.status
	case !started:
		status = exitUsage
	}
	fmt.Fprintln(c.stderr, c.stderr.style(red, "forage:"), text.Clean(weburl.RedactAll(err.Error())))
	if status == exitUsage {
		fmt.Fprintf(c.stderr, "See `%s --help`.\n", cmd.CommandPath())
	}
	return status
}

// isHelpOrCompletion reports whether cmd is help or the shell's completion, which work whatever the settings.
func isHelpOrCompletion(cmd *cobra.Command) bool {
	return slices.Contains([]string{"help", "completion", cobra.ShellCompRequestCmd}, cmd.Name()) || cmd.HasParent() && isHelpOrCompletion(cmd.Parent())
}

// printJSON writes v to stdout on one line.
func (c *cli) printJSON(v any) error {
	return plainjson.Write(c.stdout, v)
}

// note writes a line to stderr, unless -q is given.
func (c *cli) note(format string, args ...any) {
	if !c.quiet {
		fmt.Fprintln(c.stderr, c.stderr.style(dim, text.Clean(fmt.Sprintf(format, args...))))
	}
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
