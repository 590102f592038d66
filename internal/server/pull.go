package server

import (
	"cmp"
	"context"
	"sync"

	"github.com/forage/forage/event"
)

type pullState struct {
	State string `json:"state" jsonschema:"idle, running, done or failed"`
	File  string `json:"file,omitempty" jsonschema:"what is being downloaded"`
	Done  int64  `json:"done" jsonschema:"bytes of the file"`
	Total int64  `json:"total" jsonschema:"0 if unknown"`
	Error string `json:"error,omitempty"`
}

// pull is the download of the suggested model. It belongs to the server, so that it outlasts a page.
type pull struct {
	mu    sync.Mutex
	state pullState
	stop  func() // returns once it has stopped
}

func (p *pull) get() pullState {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := p.state
	state.State = cmp.Or(state.State, "idle")
	return state
}

func (p *pull) set(state pullState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = state
}

func (s *Server) pullState(*call) (pullState, error) { return s.pull.get(), nil }

func (s *Server) startPull(c *call) (pullState, error) {
	id := s.app.Catalog().Suggest().ID
	if body, err := c.body(); err != nil {
		return pullState{}, err
	} else if len(body) > 0 {
		var in struct {
			ID string `json:"id"`
		}
		if err := c.decode(&in, true); err != nil || cmp.Or(in.ID, id) != id {
			return pullState{}, invalid("only %s can be downloaded from here, so send no body; for another, run `forage models pull` on the server", id)
		}
	}
	p := &s.pull
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state.State == "running" {
		return p.state, nil
	}
	ctx, cancel := context.WithCancel(s.stopping)
	ended := make(chan struct{})
	p.state, p.stop = pullState{State: "running"}, func() { cancel(); <-ended }
	go func() {
		defer close(ended)
		defer cancel()
		err := s.app.Catalog().Pull(event.With(ctx, func(e event.Event) {
			if e.Kind == event.Download {
				p.set(pullState{State: "running", File: e.Text, Done: e.Done, Total: e.Total})
			}
		}), id)
		switch {
		case err == nil:
			p.set(pullState{State: "done"})
		case ctx.Err() != nil:
			p.set(pullState{})
		default:
			p.set(pullState{State: "failed", Error: s.explain(err)})
		}
	}()
	return p.state, nil
}

func (s *Server) stopPull(*call) (pullState, error) {
	s.pull.mu.Lock()
	stop := s.pull.stop
	s.pull.mu.Unlock()
	if stop != nil {
		stop()
	}
	return s.pull.get(), nil
}
