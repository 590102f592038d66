package passage

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/rank"
)

const (
	reranked         = 24 // units
	similarityWeight = 6.0
)

// rerank moves the best units up or down by how close they are in meaning to
// the question. If the embedder fails, the ranking stands.
func rerank(ctx context.Context, q Query, r *rank.Ranking) {
	units := slices.DeleteFunc(rank.Top(r.Scores, reranked), func(i int) bool { return math.IsInf(r.Scores[i], -1) })
	if len(units) < 2 {
		return
	}
	texts := []string{q.Question}
	for _, i := range units {
		texts = append(texts, r.Text(i))
	}
	vectors, err := q.Embedder.Embed(ctx, texts)
	if err == nil && (len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) != len(vectors[0]) })) {
		err = fmt.Errorf("%s gave vectors of the wrong number or size", q.Embedder.Name())
	}
	if err != nil {
		if ctx.Err() == nil {
			event.Warn(ctx, "passages were ranked by their words alone: %v", err)
		}
		return
	}
	similarities, mean := make([]float64, len(units)), 0.0
	for n, vector := range vectors[1:] {
		for d, x := range vector {
			similarities[n] += float64(x * vectors[0][d])
		}
		mean += similarities[n] / float64(len(units))
	}
	for n, i := range units {
		r.Scores[i] += similarityWeight * (similarities[n] - mean)
	}
}
