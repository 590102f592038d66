package wire

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/forage/forage/llm"
)

const embedBatch = 32

// Embed has a server embed texts in batches, and returns vectors of unit length.
// A text that is too long for the model is represented by its start.
func Embed(texts []string, call func(batch []string) ([][]float32, error)) ([][]float32, error) {
	all := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, embedBatch) {
		batch = slices.Clone(batch)
		for i, text := range batch {
			if text == "" { // which servers refuse or skip
				batch[i] = "."
			}
		}
		vectors, err := embedFitting(batch, call)
		if err != nil {
			return nil, err
		}
		all = append(all, vectors...)
	}
	for _, vector := range all {
		if len(vector) == 0 || len(vector) != len(all[0]) {
			return nil, errors.New("the server sent empty or uneven vectors; check that the model is an embedding model")
		}
		normalize(vector)
	}
	return all, nil
}

func embedFitting(batch []string, call func([]string) ([][]float32, error)) ([][]float32, error) {
	vectors, err := call(batch)
	switch {
	case err == nil && len(vectors) != len(batch):
		return nil, fmt.Errorf("the server sent %d vectors for %d texts", len(vectors), len(batch))
	case !errors.Is(err, llm.ErrTooLong):
		return vectors, err
	case len(batch) > 1:
		first, err := embedFitting(batch[:len(batch)/2], call)
		if err != nil {
			return nil, err
		}
		second, err := embedFitting(batch[len(batch)/2:], call)
		return append(first, second...), err
	}
	if letters := []rune(batch[0]); len(letters) > 32 {
		return embedFitting([]string{string(letters[:len(letters)/2])}, call)
	}
	return nil, err
}

func normalize(vector []float32) {
	var sum float64
	for _, x := range vector {
		sum += float64(x) * float64(x)
	}
	if sum == 0 {
		return
	}
	scale := float32(1 / math.Sqrt(sum))
	for i := range vector {
		vector[i] *= scale
	}
}
