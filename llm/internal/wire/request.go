package wire

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/forage/forage/llm"
)

// CheckFit refuses a prompt that may not fit. It is for servers that would cut it silently.
func CheckFit(r llm.Request, window int) error {
	if n := llm.PromptTokens(r); n > window {
		return fmt.Errorf("%w: it has about %d tokens, and the window %d; send less text, or give the model a larger window", llm.ErrTooLong, n, window)
	}
	return nil
}

// ReplyTokens is the most that a model may write, with room for reasoning if it will reason.
func ReplyTokens(r llm.Request, reasons bool) int {
	n := cmp.Or(max(r.MaxTokens, 0), 1024)
	if reasons {
		n += 2048
	}
	return n
}

// Tools lists tools in the shape that every server takes.
func Tools(specs []llm.ToolSpec) []any {
	var tools []any
	for _, t := range specs {
		if len(t.Schema) == 0 {
			t.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		tools = append(tools, map[string]any{"type": "function", "function": map[string]any{
			"name": t.Name, "description": t.Description, "parameters": t.Schema,
		}})
	}
	return tools
}

// Arguments returns an earlier call's arguments as an object: servers refuse a
// conversation that holds broken ones, even of their own making.
func Arguments(call llm.ToolCall) json.RawMessage {
	var fields map[string]json.RawMessage
	if llm.DecodeJSON(call.Arguments, &fields) != nil || fields == nil {
		return json.RawMessage("{}")
	}
	if json.Valid([]byte(call.Arguments)) {
		return json.RawMessage(call.Arguments) // in their order, which keeps the server's prompt cache
	}
	object, _ := json.Marshal(fields)
	return object
}
