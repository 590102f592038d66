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

// The forms that the writer is asked for.
const (
	quickForm    = "Answer in one or two full sentences."
	standardForm = "Begin with the direct answer in one full sentence. Then give the key findings as 3 to 6 bullet points."
	sectionForm  = "Answer in one paragraph of 3 to 5 sentences."
	findingForm  = "List the facts that help to answer, in at most 3 sentences."
	summaryForm  = "Give the overall answer in 2 or 3 sentences."
)

const writerRole = "You answer questions using only the numbered sources. After each sentence, cite its source like [1]. If the sources do not hold the answer, say only: The sources do not say."

func ask(prompt string) []llm.Message { return []llm.Message{{Role: llm.User, Content: prompt}} }

func (r *run) today() string { return "Today is " + r.report.Created.Format("2 January 2006") + "." }

func (r *run) planPrompt() string {
	return fmt.Sprintf("%s\n%s\nList %d different search phrases of 3 to 6 words, in %s, each on another aspect of it. Reply as one line of JSON: {\"queries\":[\"...\",\"...\"]}",
		r.today(), r.asked(r.req.Question), minQueries, r.language())
}

func (r *run) outlinePrompt() string {
	return fmt.Sprintf("%s\n%s\nSplit it into %d shorter questions about different sides of it, in %s. Each names its subject. Reply as JSON: {\"questions\":[...]}",
		r.today(), r.asked(r.req.Question), outlineSections, r.language())
}

func (r *run) gapPrompt(question string, tried []string) string {
	return fmt.Sprintf("%s\nQuestion: %s\nThese searches found too little: %s\nWrite 2 short web search queries in other words. Reply as JSON: {\"queries\":[...]}",
		r.today(), question, strings.Join(tried, "; "))
}

func (r *run) writePrompt(question, evidence, form string) []llm.Message {
	orders := []string{form, "Write in " + r.language() + "."}
	if form != findingForm && r.req.Instruction != "" {
		orders = append(orders, "Above all: "+r.req.Instruction)
	}
	return []llm.Message{
		{Role: llm.System, Content: writerRole + " " + r.today()},
		{Role: llm.User, Content: fmt.Sprintf("Sources:\n%s\n\n%s\n%s", strings.TrimSpace(evidence), r.asked(question), strings.Join(orders, " "))},
	}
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
