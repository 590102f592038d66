package research

// future is the result of work that goes on in the background.
type future[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func newFuture[T any]() *future[T] { return &future[T]{done: make(chan struct{})} }

// fill does the work. It is called once.
func (f *future[T]) fill(work func() (T, error)) {
	defer close(f.done)
	f.value, f.err = work()
}

func (f *future[T]) wait() (T, error) {
	<-f.done
	return f.value, f.err
}
