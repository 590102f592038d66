//go:build real

package passage_test

import (
	"os"
	"testing"

	"github.com/forage/forage/llm/ollama"
	"github.com/forage/forage/passage"
)

func TestRealEmbedderFindsAParaphrase(t *testing.T) {
	host := os.Getenv("FORAGE_TEST_OLLAMA")
	if host == "" {
		t.Fatal("set FORAGE_TEST_OLLAMA to an Ollama that has all-minilm")
	}
	from := pages("Welcome to town. Trams run all day. Parks open at dawn. The museum hired a gardener in spring to prune its roses. The museum charges adults nine euros for admission.")
	q := passage.Query{Question: "museum ticket price"}
	wantAll(t, passage.Select(t.Context(), from, q).Passages[0].Best, "gardener")
	q.Embedder = ollama.New(ollama.Options{Host: host}).Model("all-minilm")
	wantAll(t, passage.Select(t.Context(), from, q).Passages[0].Best, "nine euros")
}
