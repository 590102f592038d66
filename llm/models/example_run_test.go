package models_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/forage/forage/internal/standin"
)

// Example needs a model, so it has no output to compare. Here it gets a stand-in.
func TestExamplePullsTheModelAndAsksIt(t *testing.T) {
	var mu sync.Mutex
	var paths []string
	ollama := standin.Ollama("The Moon pulls.")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, r.URL.Path)
		ollama.ServeHTTP(w, r)
	}))
	for _, name := range []string{"OLLAMA_HOST", "HF_ENDPOINT", "FORAGE_REGISTRY_URL", "FORAGE_RELEASES_URL"} {
		t.Setenv(name, server.URL)
	}
	t.Setenv("FORAGE_HOME", t.TempDir())
	Example()
	server.Close()
	if !slices.Contains(paths, "/api/pull") || !slices.Contains(paths, "/api/chat") {
		t.Errorf("Ollama was asked for %v", paths)
	}
}
