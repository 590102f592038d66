// Command recall times `forage recall`, from process start to exit, on a memory
// of a given size that it fills with the pages of recorded questions.
//
//	go run ./recall -forage ../forage [-passages 100000] [-home DIR] DATA/questions
//
// Every item has a vector of 384 dimensions. They come from a stand-in that
// answers at once, so the times leave out the embedder and say nothing of quality.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/stock"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/research"
	"github.com/forage/forage/store"
)

const queries = 30

func main() {
	program := flag.String("forage", "forage", "the program to time")
	passages := flag.Int("passages", 100_000, "passages of 500 characters in memory")
	perPage := flag.Int("page", 12, "passages in a page")
	home := flag.String("home", "", "keep the memory in this folder, and use it again (default: a temporary one)")
	flag.Parse()
	if err := run(*program, *home, flag.Arg(0), *passages, *perPage); err != nil {
		log.Fatal(err)
	}
}

func run(program, home, data string, passages, perPage int) error {
	questions, err := dataset.Load[dataset.Question](data)
	if err != nil {
		return err
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(questions), func(i, j int) { questions[i], questions[j] = questions[j], questions[i] })
	if home == "" {
		if home, err = os.MkdirTemp("", "forage-recall"); err != nil {
			return err
		}
		defer os.RemoveAll(home)
	}
	path := filepath.Join(home, "data", "forage.db")
	if _, err := os.Stat(path); err != nil {
		if err := fill(path, questions, passages, perPage); err != nil {
			return err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	fmt.Printf("%d passages in pages of %d, %d MB\n", passages, perPage, info.Size()>>20)

	server := httptest.NewServer(standIn{})
	defer server.Close()
	env := []string{"FORAGE_HOME=" + home, "OPENAI_BASE_URL=" + server.URL + "/v1", "OLLAMA_HOST=" + server.URL}
	for _, embedder := range []string{"none", "openai/" + standIn{}.Name()} {
		var wall, cpu []time.Duration
		for _, q := range questions[:min(queries, len(questions))] {
			cmd := exec.Command(program, "recall", "--json", "--embed-model", embedder, "--", q.Question)
			cmd.Env, cmd.Stderr = env, os.Stderr
			start := time.Now()
			out, err := cmd.Output()
			wall = append(wall, time.Since(start))
			if err != nil {
				return err
			}
			var found []research.Recollection
			if json.Unmarshal(out, &found) != nil || len(found) == 0 {
				return fmt.Errorf("nothing was recalled for %q", q.Question)
			}
			cpu = append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
		fmt.Printf("embedder %-16s wall %s; CPU %s\n", embedder, spread(wall), spread(cpu))
	}
	return nil
}

func spread(times []time.Duration) string {
	slices.Sort(times)
	return fmt.Sprintf("median %d ms, slowest %d ms", times[len(times)/2].Milliseconds(), times[len(times)-1].Milliseconds())
}

func fill(path string, questions []dataset.Question, passages, perPage int) error {
	ctx := context.Background()
	s, err := store.Open(ctx, store.Options{Path: path, Embedder: func(context.Context) (llm.Embedder, error) { return standIn{}, nil }})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := stock.Fill(ctx, s, questions, passages, perPage); err != nil {
		return err
	}
	_, err = s.Embed(ctx)
	return err
}

// standIn gives each text a vector of its own. All lean one way, so that every
// item is close enough to a query to be ranked.
type standIn struct{}

func (standIn) Name() string { return "stand-in" }

func (standIn) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		seed := fnv.New64a()
		seed.Write([]byte(text))
		random := rand.New(rand.NewPCG(seed.Sum64(), 0))
		for range 384 {
			vectors[i] = append(vectors[i], (random.Float32()-0.25)/7.5)
		}
	}
	return vectors, nil
}

func (e standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	vectors, _ := e.Embed(r.Context(), request.Input)
	var data []map[string]any
	for i, vector := range vectors {
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}
