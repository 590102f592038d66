package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/models"
	"github.com/forage/forage/search"
)

// The outcomes of a diagnosis. A warning is of something that forage can do without.
const (
	healthy = "ok"
	limited = "warning"
	broken  = "failed"
)

// diagnosis is what doctor found of one part.
type diagnosis struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

func fine(format string, args ...any) diagnosis {
	return diagnosis{Status: healthy, Detail: fmt.Sprintf(format, args...)}
}

func faulty(err error, cure string) diagnosis {
	return diagnosis{Status: broken, Detail: err.Error(), Cure: cure}
}

// faultyAsTold is for an error that ends with its own cure.
func faultyAsTold(err error, otherwise string) diagnosis {
	if i := strings.LastIndex(err.Error(), "; "); i > 0 {
		return diagnosis{Status: broken, Detail: err.Error()[:i], Cure: err.Error()[i+2:]}
	}
	return faulty(err, otherwise)
}

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend what fails",
		Long: `Check the model, search, browser, folders and database, and say how to mend
what fails. It makes one search and one short call to each model, and downloads
nothing. The exit status is 1 if a check fails.`,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{uses: "models search"},
		RunE: func(cmd *cobra.Command, _ []string) error {
			found := c.diagnose(cmd.Context())
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if err := c.printDiagnoses(found); err != nil {
				return err
			}
			if slices.ContainsFunc(found, func(d diagnosis) bool { return d.Status == broken }) {
				return &exit{status: exitFailed}
			}
			return nil
		},
	}
}

// diagnose runs every check at once.
func (c *cli) diagnose(ctx context.Context) []diagnosis {
	if c.stderr.terminal {
		var stop func()
		ctx, stop = c.watch(ctx)
		defer stop()
		event.Emit(ctx, event.Event{Kind: event.Stage, Text: "check"})
	}
	main, fast, embed := c.app.ModelIDs()
	checks := []struct {
		name   string
		wanted bool
		run    func() diagnosis
	}{
		{"model", true, func() diagnosis { return c.checkModel(ctx, main, c.tryChat) }},
		{"fast model", fast != "", func() diagnosis { return c.checkModel(ctx, fast, c.tryChat) }},
		{"embed model", embed != "", func() diagnosis { return c.checkModel(ctx, embed, c.tryEmbedding) }},
		{"runs models", true, func() diagnosis { return c.checkBackEnds(ctx) }},
		{"search", true, func() diagnosis { return c.checkSearch(ctx) }},
		{"browser", true, c.checkBrowser},
		{"settings", true, c.checkSettings},
		{"data", true, func() diagnosis { return checkFolder(c.app.Paths.Data) }},
		{"cache", true, func() diagnosis { return checkFolder(c.app.Paths.Cache) }},
		{"database", true, func() diagnosis { return c.checkDatabase(ctx) }},
	}
	found := make([]diagnosis, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		if check.wanted {
			running.Go(func() {
				d := check.run()
				found[i] = diagnosis{check.name, d.Status, text.Line(d.Detail), text.Line(d.Cure)}
			})
		}
	}
	running.Wait()
	return slices.DeleteFunc(found, func(d diagnosis) bool { return d.Name == "" })
}

func (c *cli) printDiagnoses(found []diagnosis) error {
	if c.json {
		return c.printJSON(found)
	}
	styles := map[string]string{healthy: green, limited: yellow, broken: red}
	var report strings.Builder
	for _, d := range found {
		fmt.Fprintf(&report, "%s %-12s %s\n", c.stdout.style(styles[d.Status], fmt.Sprintf("%-8s", d.Status)), d.Name, d.Detail)
		if d.Cure != "" {
			fmt.Fprintf(&report, "%21s %s\n", "to mend:", d.Cure)
		}
	}
	_, err := fmt.Fprint(c.stdout, report.String())
	return err
}

// checkModel tries a model, unless that would download it.
func (c *cli) checkModel(ctx context.Context, id string, try func(ctx context.Context, id string) (diagnosis, error)) diagnosis {
	const cure = "choose another model; `forage models` lists those at hand"
	if strings.EqualFold(id, models.None) {
		return fine("none, as asked")
	}
	if id != "" {
		if has, err := c.app.Catalog().Has(ctx, id); err != nil {
			return faultyAsTold(err, cure)
		} else if !has {
			return diagnosis{Status: broken, Detail: id + " needs a download first", Cure: "run `forage models pull " + id + "`"}
		}
	}
	d, err := try(ctx, id)
	if err != nil {
		return faultyAsTold(err, cure)
	}
	return d
}

func (c *cli) tryChat(ctx context.Context, id string) (diagnosis, error) {
	model, err := c.app.Catalog().Open(ctx, id)
	if model == nil {
		return diagnosis{Status: limited, Detail: "none, so reports quote their sources", Cure: c.howToGetModel()}, err
	}
	info, err := model.Info(ctx)
	if err != nil {
		return diagnosis{}, err
	}
	_, err = llm.Complete(ctx, model, llm.Request{MaxTokens: 16, Messages: []llm.Message{{Role: llm.User, Content: "Reply with the one word: ready"}}})
	can := map[bool]string{true: "has", false: "no"}
	return fine("%s answers (window of %d tokens, %s tool calls, %s thinking)", info.Name, info.Window, can[info.Tools], can[info.Thinking]), err
}

func (c *cli) tryEmbedding(ctx context.Context, id string) (diagnosis, error) {
	embedder, err := c.app.Catalog().OpenEmbedder(ctx, id)
	if embedder == nil {
		return fine("none"), err
	}
	vectors, err := embedder.Embed(ctx, []string{"ready"})
	if err != nil {
		return diagnosis{}, err
	}
	return fine("%s answers (%d dimensions)", embedder.Name(), len(vectors[0])), nil
}

func (c *cli) checkBackEnds(ctx context.Context) diagnosis {
	catalog := c.app.Catalog()
	own := "llama-server is downloaded when needed"
	if program := catalog.LlamaServer(); program != "" {
		if _, err := exec.LookPath(program); err != nil {
			return diagnosis{Status: limited, Detail: program + " cannot be run", Cure: "correct FORAGE_LLAMA_SERVER, or llama_server in config.toml"}
		}
		own = program
	}
	machine := byteSize(catalog.Machine().Memory) + " of memory, " + map[bool]string{true: "a GPU", false: "no GPU"}[catalog.Machine().GPU]
	switch address, err := catalog.PingOllama(ctx); {
	case err == nil:
		return fine("Ollama at %s; %s; %s", address, own, machine)
	case errors.Is(err, llm.ErrUnreachable):
		return fine("no Ollama at %s; %s; %s", address, own, machine)
	default:
		return diagnosis{Status: limited, Detail: err.Error(), Cure: "set OLLAMA_HOST to where Ollama runs"}
	}
}

func (c *cli) checkSearch(ctx context.Context) diagnosis {
	o, err := c.app.SearchOptions()
	var client *search.Client
	if err == nil {
		o.CacheDir, o.Since, o.Sites = "", "", nil // the service must answer now, and have something to find
		client, err = search.New(o)
	}
	if err != nil {
		return faultyAsTold(err, "correct --provider, FORAGE_PROVIDER or config.toml")
	}
	var warnings []string
	ctx = event.With(ctx, func(e event.Event) {
		if e.Kind == event.Warning {
			warnings = append(warnings, e.Text)
		}
	})
	const another = "choose another provider with --provider, or set SEARXNG_URL or a provider's key"
	start := time.Now()
	results, err := client.Search(ctx, search.Query{Text: "tides", NoWait: true, Lead: true})
	switch {
	case errors.Is(err, search.ErrKey), errors.Is(err, search.ErrCredit):
		return faulty(err, "check the key and the account behind it, or "+another)
	case errors.Is(err, search.ErrRateLimited):
		return faulty(err, "wait a few minutes, or "+another)
	case httpx.Offline(err):
		return faulty(err, "check the network and HTTPS_PROXY; --from works without either")
	case err != nil:
		return faulty(err, "check that the service runs at that address, or "+another)
	case len(warnings) > 0:
		return diagnosis{Status: limited, Detail: strings.Join(warnings, "; "), Cure: "if this lasts, " + another}
	case len(results) == 0:
		return diagnosis{Status: limited, Detail: client.Name() + ` answers, but finds nothing for "tides"`, Cure: "if it should, " + another}
	}
	return fine("%s answers (%s in %s)", client.Name(), count(len(results), "result"), time.Since(start).Round(time.Millisecond))
}

func (c *cli) checkBrowser() diagnosis {
	program, err := c.app.BrowserPath()
	if err != nil {
		d := faultyAsTold(err, "install Chromium, Chrome or Edge, or set FORAGE_BROWSER")
		d.Status = limited
		return d
	}
	return fine("%s", program)
}

// checkSettings has only to report: a file that cannot be read stops every command, with its cure.
func (c *cli) checkSettings() diagnosis {
	if _, err := c.app.Fetcher(); err != nil {
		return faultyAsTold(err, "correct the setting")
	}
	if _, err := os.Stat(c.app.Paths.File()); err != nil {
		return fine("the defaults; there is no %s", c.app.Paths.File())
	}
	return fine("%s", c.app.Paths.File())
}

// checkFolder tries to write where the folder is or would be made, and leaves nothing there.
func checkFolder(dir string) diagnosis {
	for nearest := dir; ; nearest = filepath.Dir(nearest) {
		probe, err := os.CreateTemp(nearest, ".doctor")
		if errors.Is(err, fs.ErrNotExist) && nearest != filepath.Dir(nearest) {
			continue
		}
		if err == nil {
			_, err = probe.WriteString("a full disk refuses this")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			return faulty(fmt.Errorf("cannot write to %s: %w", dir, failed.Err), "make it a folder that you can write to, or set FORAGE_HOME to one")
		}
		return fine("%s", dir)
	}
}

func (c *cli) checkDatabase(ctx context.Context) diagnosis {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	memory, err := c.app.Store(ctx)
	if err == nil {
		err = memory.Check(ctx)
	}
	if err != nil {
		return faultyAsTold(err, "check FORAGE_DATABASE_URL if it is set, and else move the file aside; --no-save works without it")
	}
	return fine("%s", memory)
}
