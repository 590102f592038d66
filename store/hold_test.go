package store_test

import (
	"context"
	"strings"
	"testing"

	"github.com/forage/forage/research"
	"github.com/forage/forage/store"
)

func testHold(t *testing.T, o store.Options) {
	t.Parallel()
	first, other := open(t, o), open(t, o)
	req := research.Request{ID: "run1", Question: "Why?"}
	start := func(s *store.Store) (context.Context, func()) {
		held, release, err := s.Hold(ctx, req)
		check(err)
		t.Cleanup(release)
		check(s.Begin(held, req))
		return held, release
	}
	ends := func(held context.Context, cause string) {
		t.Helper()
		if <-held.Done(); !strings.Contains(context.Cause(held).Error(), cause) {
			t.Errorf("the run ended with %q, want %q", context.Cause(held), cause)
		}
	}

	killed, kill := start(first)
	_, _, err := other.Hold(ctx, req)
	fails(t, err, store.ErrRunning)

	kill()
	resumed, _ := start(other)
	check(first.Finish(context.WithoutCancel(killed), answer("run1", "Why?", "Late."), nil))
	same(t, "after the first process woke", must(first.Find(ctx, "", "run1")).Status, research.Running)

	check(first.Cancel(ctx, "", "run1"))
	ends(resumed, "cancelled")

	// Its process has no time to see that it was cancelled.
	slow, _ := start(other)
	check(first.Cancel(ctx, "", "run1"))
	last, _ := start(first)
	ends(slow, "by another process")
	same(t, "the last to begin", last.Err(), nil)

	must(other.Forget(ctx, "", "run1"))
	ends(last, "forgotten")
}
