package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
	"github.com/forage/forage/bench/internal/measure"
	"github.com/forage/forage/internal/standin"
	"github.com/forage/forage/internal/text"
)

const (
	pagesPerRun     = 15
	reportSentences = 7
	exitNoAnswer    = 3
)

// onFrozenWeb has pages that are little more than their text.
func (b *bench) onFrozenWeb(ctx context.Context, questions []dataset.Question) error {
	web, err := frozenweb.Start(questions, "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer web.Close()
	var costs []measure.Cost
	for i, q := range questions {
		cost, err := b.research(ctx, web.Only(i), q.Question)
		if err != nil {
			return err
		}
		costs = append(costs, cost)
	}
	printCosts("A standard run on the frozen web", costs)
	return nil
}

// onSavedPages has whole pages, with their scripts and menus. A question is the start of one's text.
func (b *bench) onSavedPages(ctx context.Context, pages []page) error {
	var costs []measure.Cost
	size := 0
	for batch := range slices.Chunk(pages, pagesPerRun) {
		for _, p := range batch {
			size += len(p.HTML)
		}
		web := httptest.NewServer(standin.Web(site(batch)))
		cost, err := b.research(ctx, web.URL, "What about "+text.Shorten(text.Line(batch[0].Text), 80)+"?")
		web.Close()
		if err != nil {
			return err
		}
		costs = append(costs, cost)
	}
	printCosts(fmt.Sprintf("A standard run on %d saved pages, of %d KB on average", pagesPerRun, size/max(1, len(pages))/1000), costs)
	return nil
}

func site(pages []page) fstest.MapFS {
	files := fstest.MapFS{}
	for i, p := range pages {
		files[fmt.Sprint(i, ".html")] = &fstest.MapFile{Data: []byte(p.HTML)}
	}
	return files
}

// research runs a question, which is saved in the memory of the runs before it.
func (b *bench) research(ctx context.Context, search, question string) (measure.Cost, error) {
	model := httptest.NewServer(copyist(question))
	defer model.Close()
	cmd := b.command([]string{"SEARXNG_URL=" + search, "OPENAI_BASE_URL=" + model.URL + "/v1", "OLLAMA_HOST=" + model.URL},
		"--model", "openai/copyist", "--provider", "searxng", "--allow-host", "127.0.0.0/8", "--", question)
	var log bytes.Buffer
	cmd.Stderr = &log
	cost, err := measure.Run(ctx, cmd, time.Minute)
	if err == nil && cost.Status != 0 && cost.Status != exitNoAnswer {
		err = fmt.Errorf("%q: %s", question, &log)
	}
	return cost, err
}

// copyist stands in for the model. It plans by dropping words of the question, and writes by copying its evidence.
func copyist(question string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Content string }
			Format   any `json:"response_format"`
		}
		_ = json.NewDecoder(r.Body).Decode(&request) // only a call for text has one
		var parts []string
		if request.Format != nil {
			for words := strings.Fields(question); len(words) > 3 && len(parts) < 5; words = words[1:] {
				parts = append(parts, strings.Join(words[1:], " "))
			}
			plan, _ := json.Marshal(map[string]any{"queries": parts})
			standin.Model(string(plan)).ServeHTTP(w, r)
			return
		}
		for _, message := range slices.Backward(request.Messages) {
			for _, span := range text.Sentences(message.Content) {
				if s := span.Of(message.Content); len(s) > 80 && len(parts) < reportSentences && !strings.Contains(s, "\n") {
					parts = append(parts, "- "+s)
				}
			}
		}
		standin.Model(strings.Join(parts, "\n")).ServeHTTP(w, r)
	}
}
