package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/forage/forage/tool"
)

func ExampleFunc() {
	type Pair struct {
		A int `json:"a" jsonschema:"the first number"`
		B int `json:"b" jsonschema:"the second number"`
	}
	add := tool.Func("add", "Add two numbers.", func(_ context.Context, p Pair) (int, error) { return p.A + p.B, nil })

	result, _ := add.Call(context.Background(), []byte(`{"a": 2, "b": 3}`))
	fmt.Println(result.Text)
	_, err := add.Call(context.Background(), []byte(`{"a": 2}`))
	fmt.Println(err)
	// Output:
	// 5
	// bad arguments for add: "b" is missing
}

type order struct {
	Item  string `json:"item"`
	Count int64  `json:"count,omitempty"`
}

func TestArgumentsAreChecked(t *testing.T) {
	echo := tool.Func("echo", "", func(_ context.Context, o *order) (*order, error) { return o, nil })
	for arguments, want := range map[string]string{
		`{"item":"<tea>"}`:                        `{"item":"<tea>"}`,
		`{"item":"tea","count":null}`:             `{"item":"tea"}`,
		`{"item":"tea","count":9007199254740993}`: `9007199254740993`,
		``:                           `"item" is missing`,
		`null`:                       `"item" is missing`,
		`[1]`:                        `one JSON object`,
		`{"item":`:                   `one JSON object`,
		`{"item":"tea","size":1}`:    `there is no "size"; use count, item`,
		`{"item":"tea","count":"2"}`: `count: type`,
		`{"item":null}`:              `item: type`,
	} {
		result, err := echo.Call(t.Context(), []byte(arguments))
		if err != nil {
			if result.Text = err.Error(); !errors.Is(err, tool.ErrArguments) {
				t.Errorf("%s: %v is no ErrArguments", arguments, err)
			}
		}
		if !strings.Contains(result.Text, want) {
			t.Errorf("%s gave %s, want %s", arguments, result.Text, want)
		}
	}
}

func TestPlainValuesAreWrapped(t *testing.T) {
	next := tool.Func("next", "", func(_ context.Context, day time.Time) (string, error) {
		return day.AddDate(0, 0, 1).Weekday().String(), nil
	})
	result, err := next.Call(t.Context(), []byte(`{"input":"2024-01-01T00:00:00Z"}`))
	data, _ := json.Marshal(result.Data)
	if err != nil || result.Text != "Tuesday" || string(data) != `{"result":"Tuesday"}` {
		t.Errorf("got %q, %s, %v", result.Text, data, err)
	}
	if !strings.Contains(string(next.OutputSchema), `"result":{"type":"string"}`) {
		t.Errorf("output schema: %s", next.OutputSchema)
	}
}

func TestPanicIsAnError(t *testing.T) {
	typed := tool.Func("typed", "", func(context.Context, struct{}) (int, error) { panic("boom") })
	if _, err := typed.Call(t.Context(), nil); err == nil || err.Error() != "typed crashed: boom" {
		t.Errorf("got %v", err)
	}
	byHand := tool.Tool{Name: "bare", Call: func(context.Context, json.RawMessage) (tool.Result, error) { panic("boom") }}
	if _, err := byHand.Run(t.Context(), nil); err == nil {
		t.Error("no error")
	}
}
