package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"testing/fstest"
	"time"

	"github.com/forage/forage/bench/internal/copyist"
	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
	"github.com/forage/forage/bench/internal/measure"
	"github.com/forage/forage/internal/standin"
	"github.com/forage/forage/internal/text"
)

const pagesPerRun = 15

// onFrozenWeb has pages that are little more than their text.
func (b *bench) onFrozenWeb(ctx context.Context, questions []dataset.Question) error {
	web, err := frozenweb.Start(questions, "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer web.Close()
	costs := costs{}
	for i, q := range questions {
		if err := b.research(ctx, costs, web.Only(i), q.Question); err != nil {
			return err
		}
	}
	b.print("A standard run on the frozen web", costs)
	return nil
}

// onSavedPages has whole pages, with their scripts and menus. A question is the start of one's text.
func (b *bench) onSavedPages(ctx context.Context, pages []page) error {
	costs := costs{}
	size := 0
	for batch := range slices.Chunk(pages, pagesPerRun) {
		for _, p := range batch {
			size += len(p.HTML)
		}
		web := httptest.NewServer(standin.Web(site(batch)))
		err := b.research(ctx, costs, web.URL, "What about "+text.Shorten(text.Line(batch[0].Text), 80)+"?")
		web.Close()
		if err != nil {
			return err
		}
	}
	b.print(fmt.Sprintf("A standard run on %d saved pages, of %d KB on average", pagesPerRun, size/max(1, len(pages))/1000), costs)
	return nil
}

func site(pages []page) fstest.MapFS {
	files := fstest.MapFS{}
	for i, p := range pages {
		files[fmt.Sprint(i, ".html")] = &fstest.MapFile{Data: []byte(p.HTML)}
	}
	return files
}

// research has each build answer a question, which is saved in the memory of its runs before, and adds to costs.
func (b *bench) research(ctx context.Context, costs costs, search, question string) error {
	model := httptest.NewServer(copyist.Model(question))
	defer model.Close()
	for _, build := range b.builds {
		cmd := build.command([]string{"SEARXNG_URL=" + search, "OPENAI_BASE_URL=" + model.URL + "/v1", "OLLAMA_HOST=" + model.URL},
			"--model", "openai/copyist", "--provider", "searxng", "--allow-host", "127.0.0.0/8", "--", question)
		var log bytes.Buffer
		cmd.Stderr = &log
		cost, err := measure.Run(ctx, cmd, time.Minute)
		if err != nil {
			return err
		}
		if cost.Failed() {
			return fmt.Errorf("%s, %q: %s", build.name, question, &log)
		}
		costs[build] = append(costs[build], cost)
	}
	return nil
}
