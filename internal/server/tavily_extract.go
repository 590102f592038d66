package server

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/text"
)

type tavilyExtract struct {
	URLs    oneOrMore `json:"urls"`
	Format  string    `json:"format,omitempty" jsonschema:"markdown, the default, or text"`
	Query   string    `json:"query,omitempty" jsonschema:"give only the passages that bear on this"`
	Chunks  int       `json:"chunks_per_source,omitempty"`
	Timeout float64   `json:"timeout,omitempty" jsonschema:"seconds"`
}

type tavilyPages struct {
	Results []tavilyPage    `json:"results"`
	Failed  []tavilyFailure `json:"failed_results"`
	tavilyStamp
}

type tavilyPage struct {
	URL        string   `json:"url"`
	Title      string   `json:"title"`
	RawContent string   `json:"raw_content"`
	Images     []string `json:"images"`
}

type tavilyFailure struct {
	URL   string `json:"url"`
	Error string `json:"error"`
}

func (s *Server) tavilyExtract(c *call) (out tavilyPages, err error) {
	start := time.Now()
	var in tavilyExtract
	if err := cmp.Or(c.decode(&in, false), checkReading(in.Format, in.Query)); err != nil {
		return out, err
	}
	if len(in.URLs) == 0 || len(in.URLs) > maxExtract {
		return out, invalid("give from 1 to %d urls", maxExtract)
	}
	limit := extractTime
	if in.Timeout > 0 { // the client's own limit too, so the answer must come before it
		limit = time.Duration(min(in.Timeout, 60) * 0.9 * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(c.Context(), limit)
	defer cancel()
	docs, errs := make([]*extract.Document, len(in.URLs)), make([]error, len(in.URLs))
	var reading sync.WaitGroup
	for i, address := range in.URLs {
		reading.Go(func() { docs[i], errs[i] = s.door.Fetch(ctx, address) })
	}
	reading.Wait()

	out = tavilyPages{Results: []tavilyPage{}, Failed: []tavilyFailure{}}
	for i, address := range in.URLs {
		address = text.Shorten(fetch.Redact(address), maxQuery) // as it was given, which callers match by
		if errs[i] != nil {
			out.Failed = append(out.Failed, tavilyFailure{address, s.explain(errs[i])})
			continue
		}
		content := whole(docs[i], in.Format)
		if in.Query != "" {
			content = chunks(c.Context(), docs[i], in.Query, in.Chunks)
		}
		out.Results = append(out.Results, tavilyPage{address, docs[i].Title, content, []string{}})
	}
	out.tavilyStamp = stamp(start)
	return out, nil
}
