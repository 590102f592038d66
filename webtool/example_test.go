package webtool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/search"
	"github.com/forage/forage/tool"
	"github.com/forage/forage/webtool"
)

// Some other library's chat types, in the shape that most model APIs have.
type (
	function struct {
		Name, Description string
		Parameters        json.RawMessage
	}
	message struct{ Role, Content, Call, Arguments string }
)

// complete stands in for that library's call to a model.
func complete(messages []message, _ []function) message {
	last := strings.Split(messages[len(messages)-1].Content, "\n")
	switch len(messages) {
	case 2:
		return message{Role: "assistant", Call: "web_search", Arguments: `{"query": "cause of tides"}`}
	case 4:
		return message{Role: "assistant", Call: "fetch", Arguments: fmt.Sprintf(`{"url": %q}`, last[1])}
	}
	return message{Role: "assistant", Content: last[len(last)-1]}
}

// library stands in for the web. Leave Search and Fetcher out to use the real one.
type library struct{}

func (library) Name() string { return "library" }

func (library) Search(context.Context, search.Query) ([]search.Result, error) {
	return []search.Result{{Title: "Tides", URL: "https://sea.example/tides", Snippet: "Why the sea rises."}}, nil
}

func (library) Fetch(_ context.Context, r fetch.Request) (*extract.Document, error) {
	return &extract.Document{URL: r.URL, Title: "Tides", Blocks: []extract.Block{{Text: "The Moon's gravity raises the tides."}}}, nil
}

// The tools fit any agent loop: each is a name, a description, a JSON Schema
// and a call that takes JSON.
func Example() {
	web, err := webtool.New(webtool.Options{Search: library{}, Fetcher: library{}, ShownOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	var functions []function
	tools := map[string]tool.Tool{}
	for _, t := range web.Tools() {
		functions = append(functions, function{t.Name, t.Description, t.Schema})
		tools[t.Name] = t
	}

	question := "What causes tides?"
	web.Allow(question)
	messages := []message{{Role: "system", Content: web.Prompt()}, {Role: "user", Content: question}}
	for range 10 {
		reply := complete(messages, functions)
		t, ok := tools[reply.Call]
		if !ok {
			fmt.Println(reply.Content)
			break
		}
		result, err := t.Call(context.Background(), json.RawMessage(reply.Arguments))
		if err != nil {
			result.Text = err.Error() // the model can act on it
		}
		messages = append(messages, reply, message{Role: "tool", Content: result.Text})
	}
	// Output: The Moon's gravity raises the tides.
}
