package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/forage/forage/cmd/forage/config"
	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/passage"
)

// fetchRun is one use of `forage fetch`.
type fetchRun struct {
	*cli
	format, query string
	maxChars      int
	browser       bool

	client  *fetch.Client
	several bool // each document is shown under its address
	shown   int
}

func (c *cli) fetchCommand() *cobra.Command {
	f := &fetchRun{cli: c}
	cmd := &cobra.Command{
		Use:   "fetch URL|FILE...",
		Short: "Print the main content of pages and files",
		Long: `Print the main content of web pages, files and folders: HTML, PDF, Office
files, e-books, mail, code, text, JSON and feeds. "-" is standard input.

The exit status is 1 if any of them could not be read; the others are still printed.`,
		Example: `  forage fetch go.dev/doc/faq
  forage fetch manual.pdf --query "How do I reset it?"`,
		Annotations: map[string]string{flagGroups: "guard save"},
		RunE:        func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "markdown", "print in this `FORMAT`: markdown or text")
	flags.StringVar(&f.query, "query", "", "print only the passages that bear on this `QUESTION`")
	flags.IntVar(&f.maxChars, "max-chars", 0, "print at most `N` characters of each document (with --query, default 4000)")
	flags.BoolVar(&f.browser, "browser", false, "run the page's scripts in Chromium, Chrome or Edge first")
	return cmd
}

func (f *fetchRun) run(ctx context.Context, args []string) (err error) {
	switch {
	case len(args) == 0:
		return usageError("name a URL, a file or a folder to read")
	case f.format != "markdown" && f.format != "text":
		return usageError("--format is markdown or text, not %q", f.format)
	case f.maxChars < 0:
		return usageError("--max-chars cannot be negative")
	}
	if f.client, err = f.app.Fetcher(); err != nil {
		return usageError("%w", err)
	}
	status := f.newProgress()
	ctx, cancel := context.WithCancel(event.With(ctx, func(e event.Event) {
		switch e.Kind {
		case event.Warning:
			f.note("warning: %s", e.Text)
		case event.Status:
			status.handle(e)
			if f.stderr.terminal && !f.quiet { // the cursor goes back to its start, so that other output overwrites it
				fmt.Fprint(f.stderr, ansi.Truncate(text.Line(e.Text), f.stderr.textWidth()-1, "…"), ansi.EraseLineRight, "\r")
			}
		}
	}))
	defer cancel()

	const ahead = 32 // pages under way while an earlier one is awaited
	var started []iter.Seq2[*extract.Document, error]
	failed := false
	f.several = len(args) > 1
	for i, arg := range args {
		for next := i + len(started); next < min(len(args), i+ahead); next++ {
			started = append(started, f.start(ctx, config.ExpandHome(args[next])))
		}
		for doc, err := range started[0] {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err != nil {
				failed, err = true, f.showFailure(arg, err)
			} else {
				err = f.show(ctx, doc)
			}
			if err != nil {
				return err
			}
		}
		started = slices.Delete(started, 0, 1)
	}
	if failed {
		return &exit{status: exitFailed}
	}
	return nil
}

// start returns the documents of an argument. A page's download begins at once.
func (f *fetchRun) start(ctx context.Context, arg string) iter.Seq2[*extract.Document, error] {
	if arg != "-" && !fetch.IsURL(arg) {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			f.several = true
		}
		return f.client.Path(ctx, arg)
	}
	var doc *extract.Document
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if arg == "-" {
			doc, err = f.client.Stream(ctx, "stdin", f.stdin)
		} else {
			doc, err = f.client.Fetch(ctx, fetch.Request{URL: arg, Origin: fetch.Typed, Browser: f.browser})
		}
	}()
	return func(yield func(*extract.Document, error) bool) {
		select {
		case <-done:
			yield(doc, err)
		case <-ctx.Done(): // a read of standard input cannot be interrupted
			yield(nil, ctx.Err())
		}
	}
}

func (f *fetchRun) showFailure(name string, err error) error {
	if file, ok := errors.AsType[*fetch.FileError](err); ok {
		name, err = file.Path, file.Err
	}
	if fetch.IsURL(name) || strings.Contains(name, ":") {
		name = fetch.Redact(name)
	}
	if name = text.Line(name); f.json {
		return f.printJSON(struct {
			URL   string `json:"url"`
			Error string `json:"error"`
		}{name, text.Line(err.Error())})
	}
	fmt.Fprintf(f.stderr, "%s %s: %s\n", f.stderr.style(red, "forage:"), name, text.Line(err.Error()))
	return nil
}

func (f *fetchRun) show(ctx context.Context, doc *extract.Document) error {
	content := f.content(ctx, doc)
	if f.json {
		return f.printJSON(struct {
			URL       string         `json:"url"`
			Title     string         `json:"title"`
			Author    string         `json:"author,omitempty"`
			Published time.Time      `json:"published,omitzero"`
			Paper     *extract.Paper `json:"paper,omitempty"`
			Content   string         `json:"content"`
		}{doc.URL, doc.Title, doc.Author, doc.Published, doc.Paper, content})
	}
	if doc.Paper != nil {
		f.note("Paper: %s", describePaper(doc.Paper))
	}
	if f.shown++; f.shown > 1 {
		fmt.Fprintln(f.stdout)
	}
	if f.several {
		fmt.Fprintln(f.stdout, f.stdout.style(dim, "==> "+doc.URL+" <=="))
	}
	if f.format == "markdown" && f.query == "" {
		return f.printMarkdown(content)
	}
	_, err := fmt.Fprintln(f.stdout, content)
	return err
}

func (f *fetchRun) content(ctx context.Context, doc *extract.Document) string {
	content := doc.Markdown
	if strings.TrimSpace(f.query) != "" {
		content = f.passages(ctx, doc)
	} else if f.format == "text" {
		content = doc.Text()
	}
	if content = strings.TrimRight(content, "\n"); f.maxChars > 0 {
		return text.Shorten(content, f.maxChars)
	}
	return content
}

func (f *fetchRun) passages(ctx context.Context, doc *extract.Document) string {
	query := passage.Query{Question: f.query, Chars: f.maxChars, Reranker: f.app.Catalog().Reranker()}
	selection := passage.Select(ctx, []*extract.Document{doc}, query)
	if !selection.Close {
		f.note("%s does not seem to answer the query", doc.URL)
	}
	return passage.Render(selection.Passages, f.maxChars)
}
