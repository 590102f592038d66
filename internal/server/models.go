package server

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm/models"
)

type model struct {
	ID   string `json:"id"`
	Size int64  `json:"size,omitempty" jsonschema:"bytes"`

	open string // what a run is given; empty for the model of the settings
}

type modelList struct {
	Default   string    `json:"default" jsonschema:"the id that a run uses when it names none"`
	Models    []model   `json:"models"`
	Suggested suggested `json:"suggested"`
	Pull      pullState `json:"pull"`
	Warning   string    `json:"warning,omitempty" jsonschema:"why some models may be missing"`
}

type suggested struct {
	ID        string `json:"id"`
	Size      int64  `json:"size" jsonschema:"bytes, roughly"`
	Installed bool   `json:"installed"`
}

// listModels returns the model of the settings, the chat models on this machine,
// and none. No other is ever opened for a caller.
func (s *Server) listModels(ctx context.Context) modelList {
	var list modelList
	named, _, _ := s.app.ModelIDs()
	if strings.EqualFold(filepath.Ext(named), ".gguf") {
		named = filepath.Base(named)
	}
	add := func(m model) {
		if i := slices.IndexFunc(list.Models, func(other model) bool { return strings.TrimPrefix(other.ID, "ollama/") == m.ID }); i >= 0 {
			list.Models[i].Size = m.Size
		} else {
			list.Models = append(list.Models, m)
		}
	}
	if list.Default = named; named != "" {
		add(model{ID: named})
	}
	entries, err := s.app.Catalog().List(ctx)
	if err != nil {
		list.Warning = s.explain(err)
	}
	suggestion := s.app.Catalog().Suggest()
	list.Suggested = suggested{ID: suggestion.ID, Size: suggestion.Size}
	for _, e := range entries {
		if e.Embedding || e.Remote {
			continue
		}
		m := model{e.ID, e.Size, e.ID}
		if e.Backend == models.Ollama {
			m.open = "ollama/" + e.ID // so that its stopping leads to no download
		}
		add(m)
		if e.Default {
			list.Default = cmp.Or(list.Default, e.ID)
		}
		list.Suggested.Installed = list.Suggested.Installed || e.ID == suggestion.ID
	}
	add(model{ID: models.None, open: models.None})
	list.Default = cmp.Or(list.Default, models.None)
	return list
}

func (s *Server) models(c *call) (modelList, error) {
	list := s.listModels(c.Context())
	list.Pull = s.pull.get()
	return list, nil
}

// resolveModel turns an id that the server lists into the one that a run opens.
func (s *Server) resolveModel(ctx context.Context, id string) (string, error) {
	if id == "" || id == models.None {
		return id, nil
	}
	var ids []string
	for _, m := range s.listModels(ctx).Models {
		if m.ID == id {
			return m.open, nil
		}
		ids = append(ids, m.ID)
	}
	return "", invalid("this server has no model %q; choose from %s", text.Shorten(id, 80), strings.Join(ids, ", "))
}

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
