package server

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

// The limits that docs/limits.md states.
const (
	maxHeader  = 64 << 10
	maxBody    = 2 << 20
	maxUpload  = 48 << 20 // 32 MiB of files, in base64
	maxAtOnce  = 2000     // requests of one token
	maxList    = 50       // files, or URLs, of a run
	maxDomains = 500
	maxQuery   = 4000 // characters

	freeBody     = 32 << 10                // bytes of a body that never wait for memory
	bodyRoom     = 16 * maxBody            // bytes of larger bodies in memory at once; others wait
	uploadRoom   = maxUpload + maxUpload/2 // the same, of bodies past maxBody
	uploadFactor = 6                       // bytes that decoding and storing an upload need for each of its own
)

// limits keeps one caller from using up the server.
type limits struct {
	perMinute       uint32
	quotas          sync.Map // of *share, by caller
	bodies, uploads *semaphore.Weighted
}

// caller is a token's owner, or all those who have no valid token.
type caller struct {
	owner string
	known bool
}

type quota struct {
	rate   *rate.Limiter
	active atomic.Int64
}

func newLimits(perMinute uint32) *limits {
	return &limits{perMinute: perMinute, bodies: semaphore.NewWeighted(bodyRoom), uploads: semaphore.NewWeighted(uploadRoom)}
}

// enter counts a request, until leave is called.
func (l *limits) enter(c *call) (leave func(), err error) {
	found, ok := l.quotas.Load(caller{c.owner, c.known})
	if !ok {
		found, _ = l.quotas.LoadOrStore(caller{c.owner, c.known}, &quota{rate: rate.NewLimiter(rate.Limit(l.perMinute)/60, int(l.perMinute))})
	}
	s := found.(*quota)
	if !s.rate.Allow() {
		c.w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(time.Minute.Seconds()/float64(l.perMinute)))))
		return nil, refuse(http.StatusTooManyRequests, "more than %d requests a minute; slow down, or raise --rate", l.perMinute)
	}
	if s.active.Add(1) > maxAtOnce {
		s.active.Add(-1)
		return nil, refuse(http.StatusTooManyRequests, "more than %d requests at once; wait for some to end", maxAtOnce)
	}
	return func() { s.active.Add(-1) }, nil
}

// read returns a body of up to limit bytes. A large one holds its share of
// memory until release is called.
func (l *limits) read(c *call, limit int64) (body []byte, release func(), err error) {
	release = func() {}
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the body may have %d KiB; send less", limit>>10)
	if c.ContentLength > limit {
		return nil, release, tooLarge
	}
	var buffer bytes.Buffer
	source := http.MaxBytesReader(c.w.ResponseWriter, c.Body, limit)
	size := limit
	if c.ContentLength >= 0 {
		size = c.ContentLength
	}
	if _, err = io.CopyN(&buffer, source, freeBody+1); err == nil {
		room := l.bodies
		if size > maxBody {
			room = l.uploads
		}
		if err := room.Acquire(c.Context(), size); err != nil {
			return nil, release, err
		}
		release = func() { room.Release(size) }
		// Waiting for memory does not count against the client's time. If this fails, so does the read.
		_ = http.NewResponseController(c.w).SetReadDeadline(time.Now().Add(bodyTimeout))
		buffer.Grow(int(max(c.ContentLength-freeBody, 0)) + bytes.MinRead)
		_, err = buffer.ReadFrom(source)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, release, tooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, release, invalid("the body broke off (%v); send it again", err)
	}
	return buffer.Bytes(), release, nil
}
