package llm_test

import (
	"strings"
	"testing"

	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
)

func TestReplyWithoutFiguresIsChargedForItsWholePrompt(t *testing.T) {
	long := strings.Repeat("the tide is high ", 100)
	plain := llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "When?"}}}
	for name, r := range map[string]llm.Request{
		"message": {Messages: []llm.Message{{Role: llm.User, Content: "When? " + long}}},
		"tool":    {Messages: plain.Messages, Tools: []llm.ToolSpec{{Description: long}}},
		"call":    {Messages: append(plain.Messages[:1:1], llm.Message{Role: llm.Assistant, ToolCalls: []llm.ToolCall{{Arguments: long}}})},
	} {
		var meter llm.Meter
		if _, err := llm.Complete(t.Context(), meter.Watch(llmtest.Script("At noon.")), r); err != nil {
			t.Fatal(err)
		}
		if _, used := meter.Total(); used.PromptTokens != llm.PromptTokens(r) || used.PromptTokens < llm.PromptTokens(plain)+400 {
			t.Errorf("a %s of 400 words: charged %d tokens, estimated %d", name, used.PromptTokens, llm.PromptTokens(r))
		}
	}
}
