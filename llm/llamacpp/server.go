// Package llamacpp runs a GGUF file in a llama-server child process, which
// listens on loopback, demands a key, and never outlives this process.
package llamacpp

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"path/filepath"
	"sync"
	"time"

	"github.com/forage/forage/internal/lazy"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/internal/wire"
)

// Options configure a [Server].
type Options struct {
	Program    string        // "" means the llama-server on PATH
	Name       string        // of the model in events and errors; "" means the file's
	Window     int           // tokens; 0 means 8,192; the model's own is used if smaller
	Embeddings bool          // serve embeddings in place of chat
	Silence    time.Duration // after which a call fails, plus time to read the prompt; 0 means 5 minutes
}

// Server is an [llm.Model], or with Options.Embeddings an [llm.Embedder]. Its
// process starts on first use, and again if it has died.
type Server struct {
	file    string
	opts    Options
	child   lazy.Value[*child]
	life    context.Context // ends with Close
	end     context.CancelFunc
	running sync.WaitGroup
}

// New returns a server for a GGUF file. It starts nothing.
func New(file string, o Options) *Server {
	o.Program, o.Name = cmp.Or(o.Program, "llama-server"), cmp.Or(o.Name, filepath.Base(file))
	o.Window = cmp.Or(o.Window, llm.DefaultWindow)
	s := &Server{file: file, opts: o}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Close stops the process, and waits until it has gone.
func (s *Server) Close() error {
	s.end()
	_, _ = s.ready(context.Background()) // lets a start that is under way finish failing
	s.running.Wait()
	return nil
}

func (s *Server) ready(ctx context.Context) (*child, error) {
	return s.child.Fresh(ctx, (*child).alive, func() (c *child, err error) {
		if s.life.Err() != nil {
			return nil, errors.New("the model has been closed")
		}
		err = wire.Loading(ctx, s.opts.Name, func() error {
			c, err = s.start(ctx)
			return err
		})
		return c, err
	})
}

// Name implements [llm.Embedder].
func (s *Server) Name() string { return s.opts.Name }

// Info loads the model and describes it.
func (s *Server) Info(ctx context.Context) (llm.Info, error) {
	c, err := s.ready(ctx)
	if err != nil {
		return llm.Info{}, err
	}
	info, err := c.model.Info(ctx)
	return info, c.explain(err)
}

// Stream implements [llm.Model].
func (s *Server) Stream(ctx context.Context, r llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		c, err := s.ready(ctx)
		if err != nil {
			yield(llm.Chunk{}, err)
			return
		}
		for chunk, err := range c.model.Stream(ctx, r) {
			if !yield(chunk, c.explain(err)) {
				return
			}
		}
	}
}

// Embed implements [llm.Embedder].
func (s *Server) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	c, err := s.ready(ctx)
	if err != nil {
		return nil, err
	}
	vectors, err := c.model.Embed(ctx, texts)
	return vectors, c.explain(err)
}
