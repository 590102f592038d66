package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/llm"
)

// watched is the body of a reply, given up once the server has been silent for too long.
type watched struct {
	io.ReadCloser
	client *Client
	ctx    context.Context
	cancel context.CancelCauseFunc
	heard  chan struct{}
}

func (c *Client) watch(ctx context.Context, tokens int) *watched {
	w := &watched{client: c, heard: make(chan struct{}, 1)}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	silence := cmp.Or(c.Silence, defaultSilence)
	go func() {
		limit, queued := silence+silence/tokensPerSilence*time.Duration(tokens), true
		for {
			before := c.heard.Load()
			select {
			case <-w.ctx.Done():
				return
			case <-w.heard:
				limit, queued = silence, false
			case <-time.After(limit):
				if queued && c.heard.Load() != before {
					continue // the server is at work on another call, and this one waits its turn
				}
				w.cancel(fmt.Errorf("%w: nothing came from %s for %s; restart it, or choose a smaller model",
					llm.ErrSilent, c.Address(), limit.Round(time.Millisecond)))
				return
			}
		}
	}()
	return w
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if n > 0 {
		w.client.heard.Add(1)
		select {
		case w.heard <- struct{}{}:
		default:
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.explain(err, fmt.Errorf("lost the connection to %s", w.client.Address()))
	}
	return n, err
}

func (w *watched) Close() error {
	defer w.cancel(nil)
	if w.ReadCloser == nil {
		return nil
	}
	return w.ReadCloser.Close()
}

// explain says why a connection failed: silence, the caller's wish, or else what happened.
func (w *watched) explain(err, happened error) error {
	if cause := context.Cause(w.ctx); errors.Is(cause, llm.ErrSilent) {
		return cause
	} else if cause != nil {
		return w.ctx.Err()
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%w (%w); %s", happened, httpx.Cause(err), w.client.Cure)
}
