package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/forage/forage/agent"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/passage"
	"github.com/forage/forage/tool"
)

// plain is the loop that a careful programmer writes first. It has the agent's
// prompt, tools and choice of passages; it finds JSON inside prose, takes prose
// for an answer, hands every error back as text, and asks for an answer at the
// limit. It does not constrain, repair or check what the model writes, and it
// runs a repeated call again.
func plain(ctx context.Context, o agent.Options, question string, r *row) (results []string, err error) {
	system, err := systemPrompt(ctx, o)
	if err != nil {
		return nil, err
	}
	messages := []llm.Message{system, {Role: llm.User, Content: question}}
	made := map[string]bool{}
	for turn := 0; ; turn++ {
		if r.Forced = turn == o.MaxIterations; r.Forced {
			messages[len(messages)-1].Content += "\nCall no more tools. Answer now, from what you have."
		}
		reply, err := llm.Complete(ctx, o.Model, llm.Request{Messages: messages})
		if err != nil {
			return results, err
		}
		start := strings.IndexByte(reply.Text, '{')
		if start < 0 {
			r.Answer = reply.Text
			return results, nil
		}
		var said struct {
			Tool      string
			Arguments json.RawMessage
			Answer    json.RawMessage
		}
		var observation string
		switch err := json.NewDecoder(strings.NewReader(reply.Text[start:])).Decode(&said); {
		case err != nil, said.Tool == "" && said.Answer == nil:
			r.Unparsed++
			observation = "Error: that is not JSON in either form. Try again."
		case said.Answer != nil && (said.Tool == "" || r.Forced):
			if json.Unmarshal(said.Answer, &r.Answer) != nil {
				r.Answer = string(said.Answer)
			}
			return results, nil
		case !r.Forced:
			key := said.Tool + string(said.Arguments)
			if made[key] {
				r.Repeats++
			}
			made[key] = true
			result := call(ctx, o, said.Tool, said.Arguments, question)
			results, observation = append(results, result), "Result of "+said.Tool+":\n"+result+"\n\nFrom this, answer in a full sentence: "+question
		}
		if r.Forced {
			r.EndedBroken = true
			return results, nil
		}
		messages = append(messages, llm.Message{Role: llm.Assistant, Content: reply.Text}, llm.Message{Role: llm.User, Content: observation})
	}
}

// systemPrompt returns what the agent would tell the model, less any native tools.
func systemPrompt(ctx context.Context, o agent.Options) (_ llm.Message, err error) {
	listener := llmtest.Script(`{"answer": "Heard."}`)
	if listener.About, err = o.Model.Info(ctx); err != nil {
		return llm.Message{}, err
	}
	o.Model, listener.About.Tools = listener, false
	a, err := agent.New(o)
	if err == nil {
		_, err = a.Run(ctx, "Hello")
	}
	if err != nil {
		return llm.Message{}, err
	}
	return listener.Requests()[0].Messages[0], nil
}

func call(ctx context.Context, o agent.Options, name string, arguments json.RawMessage, question string) string {
	i := slices.IndexFunc(o.Tools, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return "Error: there is no such tool."
	}
	result, err := o.Tools[i].Run(ctx, arguments)
	if err != nil {
		return "Error: " + err.Error()
	}
	if name == "web_search" || len(result.Documents) == 0 {
		return text.Shorten(result.Text, o.ResultChars)
	}
	var lines []string
	for _, p := range passage.Select(ctx, result.Documents, passage.Query{Question: question, Chars: o.ResultChars}).Passages {
		if title := text.Shorten(p.Doc.Title, 80); !slices.Contains(lines, title) {
			lines = append(lines, title)
		}
		lines = append(lines, p.Text)
	}
	return strings.Join(lines, "\n")
}
