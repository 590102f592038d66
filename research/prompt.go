package research

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/forage/forage/llm"
)

// Every token of a prompt is time on a CPU, and small models follow best what
// they read last. So the prompts are short, and the evidence comes first.

// form is a shape of answer: the order that asks for it, and what it gives for
// exampleSources. Small models ignore an order, and follow an example.
type form struct{ order, example string }

const (
	writerRole     = "Answer from the sources only, keeping close to their words. If they do not answer, say: The sources do not say."
	exampleSources = `Sources:
[1] Harbour news
The new ferry will start on 3 May. It carries 200 cars. The cafe has closed.

[2] Port guide
The ferry crossing takes 40 minutes.

Question: When does the new ferry start?`
	exampleAnswer = "The new ferry starts on 3 May."
)

var (
	quickForm    = form{"Give the answer", exampleAnswer}
	standardForm = form{"Give the answer, then the key findings", exampleAnswer + "\n\n- The ferry carries 200 cars.\n- The ferry crossing takes 40 minutes."}
	// proseForm is for the findings, the sections and the summary of a deep report.
	proseForm = form{"Give the facts that answer it, as one paragraph", exampleAnswer + " The ferry carries 200 cars, and the crossing takes 40 minutes."}
)

func ask(prompt string) []llm.Message { return []llm.Message{{Role: llm.User, Content: prompt}} }

func (r *run) today() string { return "Today is " + r.report.Created.Format("2 January 2006") + "." }

func (r *run) planPrompt() string {
	return fmt.Sprintf("%s\n%s\nList %d different search phrases of 3 to 6 words, in %s, each on another aspect of it. Reply as one line of JSON: {\"queries\":[\"...\",\"...\"]}",
		r.today(), r.asked(r.req.Question), minQueries, r.language())
}

func (r *run) outlinePrompt() string {
	return fmt.Sprintf("%s\n%s\nSplit it into %d shorter questions about different sides of it, in %s. Each names its subject. Reply as one line of JSON: {\"questions\":[\"...\",\"...\"]}",
		r.today(), r.asked(r.req.Question), outlineSections, r.language())
}

func (r *run) gapPrompt(question string, tried []string) string {
	return fmt.Sprintf("%s\nQuestion: %s\nThese searches found too little: %s\nWrite 2 short web search queries in other words. Reply as one line of JSON: {\"queries\":[\"...\",\"...\"]}",
		r.today(), question, strings.Join(tried, "; "))
}

// writePrompt leaves out the example where the user's instruction sets the form.
func (r *run) writePrompt(t task, evidence string) []llm.Message {
	messages := []llm.Message{{Role: llm.System, Content: writerRole}}
	order := t.form.order + ", in " + r.language() + "."
	if t.instruction == "" {
		messages = append(messages,
			llm.Message{Role: llm.User, Content: exampleSources + "\n" + t.form.order + "."},
			llm.Message{Role: llm.Assistant, Content: t.form.example})
	} else {
		order += " Above all: " + t.instruction
	}
	return append(messages, llm.Message{
		Role:    llm.User,
		Content: fmt.Sprintf("%s\nSources:\n%s\n\n%s\n%s", r.today(), strings.TrimSpace(evidence), r.asked(t.question), order),
	})
}

// asked puts a question after the one that it follows up. The earlier answer
// stays out: it is a model's prose, and may hold what private files say.
func (r *run) asked(question string) string {
	if r.earlier == nil {
		return "Question: " + question
	}
	return "Earlier question: " + r.earlier.Question + "\nQuestion: " + question
}

func (r *run) language() string {
	if r.req.Language == "" {
		return "the question's language"
	}
	return display.English.Tags().Name(language.Make(r.req.Language))
}
