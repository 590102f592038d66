//go:build real

package agent_test

import (
	"context"
	"iter"
	"os"
	"testing"

	"github.com/forage/forage/agent"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/ollama"
)

// sized passes a model off as one of another size, and keeps its replies short.
type sized struct {
	llm.Model
	billions float64
}

func (s sized) Info(ctx context.Context) (llm.Info, error) {
	info, err := s.Model.Info(ctx)
	info.Billions = s.billions
	return info, err
}

func (s sized) Stream(ctx context.Context, r llm.Request) iter.Seq2[llm.Chunk, error] {
	r.MaxTokens = 120
	return s.Model.Stream(ctx, r)
}

// Ollama must take both forms of the schema, and hold a tiny model to them.
func TestRealConstrainedLoop(t *testing.T) {
	host := os.Getenv("FORAGE_TEST_OLLAMA")
	if host == "" {
		t.Fatal("FORAGE_TEST_OLLAMA is not set")
	}
	model := ollama.New(ollama.Options{Host: host}).Model("smollm2:135m")
	for _, billions := range []float64{0.135, 8} {
		w := new(world)
		o := agent.Options{Model: sized{model, billions}, Tools: w.tools()[:1], MaxIterations: 1, ResultChars: 300}
		result, _ := ask(t, o, new(agent.Chat), question)
		if t.Log(w.log, result.Content); result.Content == "" || billions < 1 && (len(w.log) != 1 || result.Answer == nil) {
			t.Errorf("as %v billions: %+v", billions, result)
		}
	}
}
