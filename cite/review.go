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
	// The sizes, in billions of parameters, from which a model is asked: see docs/checking.md.
	minJudge      = 7
	minTranslator = 1

	maxReviewed = 12
	reviewChars = 700 // of evidence for one sentence
)

const reviewPrompt = `For each numbered claim, answer "yes" if its source states all that the claim says, in any words or language, and "no" if not. ` +
	`Use only the source. Reply in JSON, such as {"1":"yes"}.`

// question is a claim that a model is asked about.
type question struct {
	source, claim string
	item          *item  // nil for a control
	known         string // the answer to a control
}

// Review puts the unclear sentences to a model, in one short call, once the draft
// is closed. It makes no call if there are none, if model is nil, or if the model
// is too small to be trusted over the code; a small one gets only sentences in
// another language than their sources. Two claims whose answers are known go
// along, and a model that gets one wrong changes nothing. Objections that code
// raised, such as a changed figure, stand. After an error the answer is as it was.
func (d *Draft) Review(ctx context.Context, model llm.Model) error {
	if model == nil || !slices.ContainsFunc(d.items, (*item).reviewable) {
		return nil
	}
	info, err := model.Info(ctx)
	if err != nil {
		return fmt.Errorf("review unclear sentences: %w", err)
	}
	questions := d.questions(info)
	if questions == nil {
		return nil
	}
	event.Emit(ctx, event.Event{Kind: event.Stage, Text: "check"})
	reply, err := llm.Complete(ctx, model, reviewRequest(questions))
	var answers map[string]string
	if err == nil {
		err = llm.DecodeJSON(reply.Text, &answers)
	}
	if err != nil {
		return fmt.Errorf("review unclear sentences: %w", err)
	}
	d.settle(questions, answers)
	return nil
}

func (it *item) reviewable() bool { return it.open && it.Verdict == Unclear && len(it.Evidence) > 0 }

// questions returns what the model may be asked and has room for, between the controls.
func (d *Draft) questions(info llm.Info) []question {
	reaches := func(billions float64) bool { return info.Billions == 0 || info.Billions >= billions }
	list := []question{{source: "The museum shows old maps.", claim: "The museum shows and sells old maps.", known: "no"}}
	room := info.Window - llm.Tokens(reviewPrompt) - 100
	for _, it := range d.items {
		if it.reviewable() && len(list) <= maxReviewed && (reaches(minJudge) || it.alien && reaches(minTranslator)) {
			q := question{source: d.grounds(it), claim: d.claim(it), item: it}
			if room -= llm.Tokens(q.source+q.claim) + 25; room >= 0 || info.Window == 0 {
				list = append(list, q)
			}
		}
	}
	if len(list) == 1 {
		return nil
	}
	return append(list, question{source: "Snow shut the pass for a week.", claim: "The pass was closed for seven days.", known: "yes"})
}

func reviewRequest(questions []question) llm.Request {
	var entries, keys, properties []string
	for i, q := range questions {
		entries = append(entries, fmt.Sprintf("Source %d: %s\nClaim %[1]d: %[3]s", i+1, q.source, q.claim))
		keys = append(keys, fmt.Sprintf(`"%d"`, i+1))
		properties = append(properties, keys[i]+`:{"type":"string","enum":["yes","no"]}`)
	}
	return llm.Request{
		Messages:  []llm.Message{{Role: llm.System, Content: reviewPrompt}, {Role: llm.User, Content: strings.Join(entries, "\n\n")}},
		MaxTokens: 16 + 10*len(questions),
		// The schema is written out, so that its keys keep their order.
		Schema: json.RawMessage(`{"type":"object","properties":{` + strings.Join(properties, ",") +
			`},"required":[` + strings.Join(keys, ",") + `],"additionalProperties":false}`),
	}
}

// settle applies the model's answers and lays the text out again.
func (d *Draft) settle(questions []question, answers map[string]string) {
	says := func(i int, word string) bool {
		return strings.EqualFold(strings.TrimSpace(answers[fmt.Sprint(i+1)]), word)
	}
	for i, q := range questions {
		if q.item == nil && !says(i, q.known) {
			return
		}
	}
	for i, q := range questions {
		switch it := q.item; {
		case it == nil:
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
