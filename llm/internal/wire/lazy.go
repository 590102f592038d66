package wire

import (
	"context"
	"sync"

	"github.com/forage/forage/event"
)

// Lazy holds a value that is made on first use. A failure is not kept, and a
// caller who waits for another's attempt can give up. The zero value is ready.
type Lazy[T any] struct {
	once  sync.Once
	turn  chan struct{}
	value T
	made  bool
}

// Get returns the value, calling create if there is none yet.
func (l *Lazy[T]) Get(ctx context.Context, create func() (T, error)) (T, error) {
	return l.Fresh(ctx, func(T) bool { return true }, create)
}

// Fresh is like Get, but also replaces a value that is no longer good.
func (l *Lazy[T]) Fresh(ctx context.Context, good func(T) bool, create func() (T, error)) (value T, err error) {
	l.once.Do(func() { l.turn = make(chan struct{}, 1) })
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !l.made || !good(l.value) {
		l.value, err = create()
		l.made = err == nil
	}
	return l.value, err
}

// Loading reports the start of a model's loading, and its end if load succeeds.
func Loading(ctx context.Context, name string, load func() error) error {
	event.Emit(ctx, event.Event{Kind: event.Load, Text: name})
	if err := load(); err != nil {
		return err
	}
	event.Emit(ctx, event.Event{Kind: event.Load, Text: name, Done: 1})
	return nil
}
