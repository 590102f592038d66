// Package lazy makes a value when it is first needed, and again after a failure.
package lazy

import (
	"context"
	"sync"
)

// Value is made on first use. A failure is not kept, and a
// caller who waits for another's attempt can give up. The zero value is ready.
type Value[T any] struct {
	once  sync.Once
	turn  chan struct{}
	value T
	made  bool
}

// Get returns the value, calling create if there is none yet.
func (l *Value[T]) Get(ctx context.Context, create func() (T, error)) (T, error) {
	return l.Fresh(ctx, func(T) bool { return true }, create)
}

// Fresh is like Get, but also replaces a value that is no longer good.
func (l *Value[T]) Fresh(ctx context.Context, good func(T) bool, create func() (T, error)) (value T, err error) {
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
