package llm

import (
	"context"
	"iter"
	"sync"
)

// Meter adds up the calls and tokens of the models that it watches.
// The zero value is ready for use.
type Meter struct {
	mu    sync.Mutex
	calls int
	usage Usage
}

// Watch returns m with its use counted. A nil model stays nil.
func (t *Meter) Watch(m Model) Model {
	if m == nil {
		return nil
	}
	return metered{m, t}
}

// Add counts use that took place elsewhere.
func (t *Meter) Add(calls int, u Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls += calls
	t.usage.PromptTokens += u.PromptTokens
	t.usage.CompletionTokens += u.CompletionTokens
}

// Total returns what has been counted so far.
func (t *Meter) Total() (calls int, u Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.calls, t.usage
}

type metered struct {
	Model
	meter *Meter
}

// Stream counts the server's own figures, or an estimate where a reply gave
// none, as when it is stopped early.
func (m metered) Stream(ctx context.Context, r Request) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		var usage Usage
		pieces := 0
		defer func() {
			if usage == (Usage{}) && pieces > 0 {
				usage = Usage{PromptTokens(r), pieces}
			}
			m.meter.Add(1, usage)
		}()
		for chunk, err := range m.Model.Stream(ctx, r) {
			if err == nil {
				pieces++
			}
			if chunk.Usage != (Usage{}) {
				usage = chunk.Usage
			}
			if !yield(chunk, err) {
				return
			}
		}
	}
}
