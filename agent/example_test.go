package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/forage/forage/agent"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/tool"
)

func Example() {
	ctx := context.Background()
	// This model gets the tool's name and the argument's type wrong.
	model := llmtest.Script(`<tool_call>{"name": "toFeet", "parameters": {"metres": "100"}}</tool_call>`, "It is 328 feet.")

	type Length struct {
		Metres float64 `json:"metres" jsonschema:"the length to convert"`
	}
	toFeet := tool.Func("to_feet", "Convert metres to feet.", func(_ context.Context, l Length) (int, error) {
		return int(l.Metres / 0.3048), nil
	})
	a, err := agent.New(agent.Options{Model: model, Tools: []tool.Tool{toFeet}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := a.Run(ctx, "What is 100 m in feet?")
	if err != nil {
		log.Fatal(err)
	}
	for _, call := range result.ToolCalls {
		fmt.Println(call.Name, string(call.Arguments), call.Result)
	}
	fmt.Println(result.Content)
	// Output:
	// to_feet {"metres":100} 328
	// It is 328 feet.
}
