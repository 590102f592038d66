// Package llmtest provides a scripted model, for testing the control flow of
// programs that call one.
package llmtest

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/forage/forage/llm"
)

// Model is an [llm.Model] that answers by calling Reply.
type Model struct {
	About llm.Info
	Reply func(ctx context.Context, r llm.Request) (llm.Chunk, error)

	mu       sync.Mutex
	requests []llm.Request
}

// Func returns a model with an 8,192-token window that answers by calling reply.
func Func(reply func(ctx context.Context, r llm.Request) (llm.Chunk, error)) *Model {
	return &Model{About: llm.Info{Name: "scripted", Window: 8192, Parallel: 1}, Reply: reply}
}

// Script returns a model that gives the replies in order, and then fails.
func Script(replies ...string) *Model {
	queue := make(chan string, len(replies))
	for _, reply := range replies {
		queue <- reply
	}
	return Func(func(context.Context, llm.Request) (llm.Chunk, error) {
		select {
		case reply := <-queue:
			return llm.Chunk{Text: reply}, nil
		default:
			return llm.Chunk{}, errors.New("the scripted model has no reply left")
		}
	})
}

// Requests returns the calls made so far.
func (m *Model) Requests() []llm.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Info returns m.About.
func (m *Model) Info(context.Context) (llm.Info, error) { return m.About, nil }

// Stream yields the reply's text a word at a time, and then the rest of it or the error.
func (m *Model) Stream(ctx context.Context, r llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		m.mu.Lock()
		m.requests = append(m.requests, r)
		m.mu.Unlock()
		reply, err := m.Reply(ctx, r)
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			if word != "" && !yield(llm.Chunk{Text: word}, nil) {
				return
			}
		}
		reply.Text = ""
		yield(reply, err)
	}
}
