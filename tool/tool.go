// Package tool makes typed Go functions callable by models.
package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/forage/forage/extract"
)

// Tool is a function that a model can call. The agent, MCP and the HTTP API
// share one definition of each.
type Tool struct {
	Name        string
	Title       string // for people
	Description string // for the model
	Schema      json.RawMessage
	ReadOnly    bool // it changes nothing
	OpenWorld   bool // it reaches the web

	// Call runs the tool. Its error is a plain message that a model can act on.
	Call func(ctx context.Context, arguments json.RawMessage) (Result, error)
}

// Result is what a tool gives back.
type Result struct {
	Text      string              // for the model
	Data      any                 // the same as a JSON object, for programs; may be nil
	Documents []*extract.Document // the pages and snippets behind Text, for citing
}

// New makes a tool of fn. The schema comes from the fields of In, described by
// their jsonschema tags; a field is optional if its json tag says omitempty.
// New panics if In has no JSON form.
func New[In any](name, description string, fn func(context.Context, In) (Result, error)) Tool {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", name, err))
	}
	raw, _ := json.Marshal(schema) // a derived schema always has a JSON form
	return Tool{Name: name, Description: description, Schema: raw, Call: func(ctx context.Context, arguments json.RawMessage) (Result, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return Result{}, fmt.Errorf("bad arguments for %s: %w", name, err)
		}
		return fn(ctx, in)
	}}
}
