package cite

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm"
)

const (
	// A smaller model is not asked: see docs/checking.md.
	minBillions = 7
	maxReviewed = 12
	reviewChars = 700 // of evidence for one sentence
)

const reviewPrompt = `For each numbered claim, answer "yes" if its source states all that the claim says, in any words or language, and "no" if not. ` +
	`Use only the source. Reply in JSON, such as {"1":"yes"}.`

// Review puts the unclear sentences to a model, in one short call, once the draft
// is closed. It makes no call if there are none, if model is nil, or if the model
// is too small to be trusted over the code. Objections that code raised, such as a
// changed figure, stand. After an error the answer is as it was.
func (d *Draft) Review(ctx context.Context, model llm.Model) error {
	var open []*item
	for _, it := range d.items {
		if it.open && it.Verdict == Unclear && len(it.Evidence) > 0 && len(open) < maxReviewed {
			open = append(open, it)
		}
	}
	if model == nil || len(open) == 0 {
		return nil
	}
	info, err := model.Info(ctx)
	if err != nil {
		return fmt.Errorf("review unclear sentences: %w", err)
	}
	if info.Billions < minBillions {
		return nil
	}
	var prompt strings.Builder
	var keys []string
	for i, it := range open {
		entry := fmt.Sprintf("Source %d: %s\nClaim %[1]d: %[3]s\n\n", i+1, d.grounds(it), d.claim(it))
		if info.Window > 0 && llm.Tokens(reviewPrompt+prompt.String()+entry)+16*maxReviewed > info.Window {
			break
		}
		prompt.WriteString(entry)
		keys = append(keys, fmt.Sprint(i+1))
	}
	if len(keys) == 0 {
		return nil
	}
	event.Emit(ctx, event.Event{Kind: event.Stage, Text: "check"})
	reply, err := llm.Complete(ctx, model, llm.Request{
		Messages: []llm.Message{{Role: llm.System, Content: reviewPrompt}, {Role: llm.User, Content: strings.TrimSpace(prompt.String())}},
		Schema:   reviewSchema(keys), MaxTokens: 16 + 10*len(keys),
	})
	var answers map[string]string
	if err == nil {
		err = llm.DecodeJSON(reply.Text, &answers)
	}
	if err != nil {
		return fmt.Errorf("review unclear sentences: %w", err)
	}
	d.settle(open[:len(keys)], keys, answers)
	return nil
}

// settle applies the model's answers and lays the text out again.
func (d *Draft) settle(open []*item, keys []string, answers map[string]string) {
	says := func(i int, word string) bool { return strings.EqualFold(strings.TrimSpace(answers[keys[i]]), word) }
	for i, it := range open {
		switch it.open = false; {
		case says(i, "yes"):
			it.Verdict, it.Score, it.Reason = Supported, 0.5, ""
		case says(i, "no") && !it.alien: // across languages, code may have shown it the wrong passage
			it.Verdict, it.Score, it.Reason = Unsupported, 0.19, "a model found that the source does not say this"
		}
	}
	d.layout = layout{}
	for _, it := range d.items {
		d.layout.add(it)
	}
}

// claim returns a sentence with what it takes to understand it.
func (d *Draft) claim(it *item) string {
	switch i := slices.Index(d.items, it); {
	case it.block.table != nil:
		return it.block.table.words + ": " + it.Text
	case len(strings.Fields(it.Text)) <= 4:
		return text.Line(d.dossier.question) + " " + it.Text
	case i > 0 && pronounPattern().MatchString(it.Text):
		return "(after \"" + text.Shorten(text.Line(d.items[i-1].Text), 100) + "\") " + it.Text
	}
	return it.Text
}

// grounds returns the evidence for a sentence: its passages, or of long ones the quotations.
func (d *Draft) grounds(it *item) string {
	var parts []string
	for i, quote := range append([]string{it.Quote}, it.Also...)[:min(len(it.Evidence), 1+len(it.Also))] {
		words := d.dossier.evidence[it.Evidence[i]-1].Text
		if len(words) > reviewChars/len(it.Evidence) && quote != "" {
			words = quote
		}
		parts = append(parts, text.Shorten(text.Line(words), reviewChars))
	}
	return strings.Join(parts, " … ")
}

// reviewSchema is written out, so that the keys keep their order.
func reviewSchema(keys []string) json.RawMessage {
	const answer = `":{"type":"string","enum":["yes","no"]}`
	return json.RawMessage(`{"type":"object","properties":{"` + strings.Join(keys, answer+`,"`) + answer +
		`},"required":["` + strings.Join(keys, `","`) + `"],"additionalProperties":false}`)
}
