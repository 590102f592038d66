package passage

import (
	"context"

	"github.com/forage/forage/internal/rank"
)

func rerank(context.Context, Query, *rank.Ranking) {}
