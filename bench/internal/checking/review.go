package checking

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/judge"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/passage"
)

// witness lets a model of any size be asked, and keeps what it was asked and said.
type witness struct {
	llm.Model
	prompt, reply string
}

func (w *witness) Info(ctx context.Context) (llm.Info, error) {
	info, err := w.Model.Info(ctx)
	info.Billions = 1000
	return info, err
}

func (w *witness) Stream(ctx context.Context, r llm.Request) iter.Seq2[llm.Chunk, error] {
	reply, err := llm.Complete(ctx, w.Model, r)
	w.prompt, w.reply = r.Messages[len(r.Messages)-1].Content, reply.Text
	return func(yield func(llm.Chunk, error) bool) { yield(reply, err) }
}

var claimLine = regexp.MustCompile(`(?m)^Claim (\d+): (.*)$`)

// Review prints how well a model settles a sample of the claims that code leaves
// unclear, half of them right, asked six at a time as a report's would be.
func Review(ctx context.Context, w io.Writer, dir string, model llm.Model, sample int) error {
	rows, err := load(dir)
	if err != nil {
		return err
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	taken := map[bool]int{}
	rows = slices.DeleteFunc(rows, func(r *row) bool {
		if !r.finding.Open || r.Set == "wice" || taken[r.Supported] >= sample/2 { // a page is too long to show
			return true
		}
		taken[r.Supported]++
		return false
	})
	var asked, code tally
	calls, heeded := 0, 0
	for batch := range slices.Chunk(rows, 6) {
		var passages []passage.Passage
		for _, r := range batch {
			for _, words := range r.Evidence {
				passages = append(passages, passage.Passage{Doc: &extract.Document{}, Text: words})
			}
		}
		draft := cite.NewDossier("", nil, passages).Draft(ctx)
		for _, r := range batch {
			draft.Write(r.Claim + "\n\n")
		}
		draft.Close()
		judged := &witness{Model: model}
		if err := draft.Review(ctx, judged); err != nil {
			return err
		}
		var answers map[string]string
		_ = llm.DecodeJSON(judged.reply, &answers) // Review has decoded it, or made no call
		for _, m := range claimLine.FindAllStringSubmatch(judged.prompt, -1) {
			if i := slices.IndexFunc(batch, func(r *row) bool { return strings.HasSuffix(m[2], r.Claim) }); i >= 0 {
				verdicts := map[bool]judge.Verdict{true: judge.Supported, false: judge.Unsupported}
				asked.add(batch[i].Supported, verdicts[answers[m[1]] == "yes"])
				code.add(batch[i].Supported, verdicts[batch[i].finding.Score >= 0.35])
			}
		}
		if calls++; answers["1"] == "no" && answers[fmt.Sprint(len(answers))] == "yes" {
			heeded++
		}
	}
	fmt.Fprintf(w, "The model passed %.0f of %.0f right claims and %.0f of %.0f wrong ones: balanced accuracy %.1f, against %.1f for the code's score.\n",
		asked.goodPassed, asked.good, asked.badPassed, asked.bad, asked.balanced(), code.balanced())
	fmt.Fprintf(w, "It got both controls right in %d of %d calls.\n", heeded, calls)
	return nil
}
