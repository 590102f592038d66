//go:build real

package store_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/forage/forage/internal/pgtest"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm/models"
	"github.com/forage/forage/store"
)

func TestRealPostgres(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, store.Options{URL: pgtest.New(t), Reports: t.TempDir()}) })
	}
	t.Run("newer", func(t *testing.T) {
		o := store.Options{URL: pgtest.New(t)}
		must(must(open(t, o).DB(ctx)).Exec(`UPDATE forage_format SET version = 99`))
		fails(t, second(open(t, o).Remember(ctx, "", "A note.")), store.ErrNewer)
	})
}

func TestRealRecallByMeaning(t *testing.T) {
	host := os.Getenv("FORAGE_TEST_OLLAMA")
	if host == "" {
		t.Fatal("set FORAGE_TEST_OLLAMA")
	}
	catalog := models.New(models.Options{OllamaHost: host})
	defer catalog.Close()
	o := inFolder(t.TempDir())
	keywords := open(t, o)
	o.Embedder = embedderOf(must(catalog.OpenEmbedder(ctx, "ollama/all-minilm")))
	s := open(t, o)

	runs := []struct{ id, question, answer, query string }{
		{"bridge", "Why did the Tacoma Narrows Bridge collapse?", "Wind made its deck twist until the cables snapped.", "structural engineering disaster"},
		{"cats", "Why do cats purr?", "They purr when content, and to soothe themselves.", "noises from happy kittens"},
		{"bread", "How does sourdough rise?", "Wild yeast and bacteria ferment the flour and give off gas.", "baking fluffy loaves"},
		{"prices", "What causes inflation?", "Prices climb when demand outruns supply.", "money losing purchasing power"},
		{"sleep", "How can I treat insomnia?", "A regular bedtime and less caffeine help most people.", "lying awake all night"},
	}
	for _, r := range runs {
		saveRun(s, r.id, r.question, r.answer)
	}
	for _, r := range runs {
		stored := text.Terms(r.question + " " + r.answer)
		if slices.ContainsFunc(text.Terms(r.query), func(term string) bool { return slices.Contains(stored, term) }) {
			t.Fatalf("%q shares a word with its report", r.query)
		}
		same(t, "by keywords", recall(keywords, r.query), nil)
		same(t, r.query, strings.Join(recall(s, r.query), " "), r.id)
	}
	same(t, "an unrelated query", recall(s, "medieval chess openings"), nil)
}
