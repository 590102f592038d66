package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm/models"
)

func init() { commands = append(commands, (*cli).modelsCommand) }

func (c *cli) modelsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error { return c.listModels(cmd.Context()) }
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List, download and remove models",
		Long: `List, download and remove the models on this machine.

A model's ID is one of:
  qwen3:8b             in Ollama if that is running, else in forage's own llama.cpp
  ollama/NAME          in Ollama
  openai/NAME          on the OpenAI-compatible server at OPENAI_BASE_URL
  hf/ORG/REPO[:QUANT]  a GGUF file from Hugging Face
  FILE.gguf            a file of your own
  none                 no model: reports quote their sources`,
		Args: cobra.NoArgs,
		RunE: list,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the models on this machine", Args: cobra.NoArgs, RunE: list,
	}, &cobra.Command{
		Use: "pull ID", Short: "Download a model", Example: "  forage models pull qwen3.5:4b", Args: oneModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.pullModel(cmd.Context(), args[0]); err != nil {
				return err
			}
			return c.reportModel(args[0], "ready")
		},
	}, &cobra.Command{
		Use: "rm ID", Aliases: []string{"remove"}, Short: "Delete a model: forage's own download, or else Ollama's", Args: oneModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.app.Catalog().Remove(cmd.Context(), args[0]); err != nil {
				return err
			}
			return c.reportModel(args[0], "removed")
		},
	})
	return cmd
}

func oneModel(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageError("name one model, as in `%s qwen3.5:4b`", cmd.CommandPath())
	}
	return nil
}

func (c *cli) pullModel(ctx context.Context, id string) error {
	ctx, stop := c.watch(ctx)
	defer stop()
	return c.app.Catalog().Pull(ctx, id)
}

func (c *cli) reportModel(id, status string) error {
	if c.json {
		return c.printJSON(map[string]string{"id": id, "status": status})
	}
	_, err := fmt.Fprintf(c.stdout, "%s: %s\n", text.Line(id), status)
	return err
}

func (c *cli) listModels(ctx context.Context) error {
	entries, err := c.app.Catalog().List(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		c.note("warning: %v", err)
	}
	if c.json {
		return c.printJSON(entries)
	}
	named, _, _ := c.app.ModelIDs()
	table := tabwriter.NewWriter(c.stdout, 0, 0, 3, ' ', 0)
	if len(entries) > 0 {
		fmt.Fprintln(table, "ID\tSIZE\tRUNS IN\tUSE")
	}
	for _, e := range entries {
		use := "chat"
		switch {
		case e.Remote:
			use = "in the cloud, only when named"
		case e.Embedding:
			use = "embeddings"
		case e.Default && named == "", e.ID == named:
			use = "chat (default)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", text.Line(e.ID), byteSize(e.Size), e.Backend, use)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if named == "" && !hasDefault(entries) {
		c.note("There is no chat model to use, so reports quote their sources.\nTo get one, %s.", c.howToGetModel())
	}
	return nil
}

func hasDefault(entries []models.Entry) bool {
	return slices.ContainsFunc(entries, func(e models.Entry) bool { return e.Default })
}

// howToGetModel is the cure for having no model.
func (c *cli) howToGetModel() string {
	s := c.app.Catalog().Suggest()
	return fmt.Sprintf("run `forage models pull %s` (about %s)", s.ID, byteSize(s.Size))
}

func byteSize(n int64) string {
	if n >= 1e9 {
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	}
	return fmt.Sprintf("%.0f MB", float64(n)/1e6)
}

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
