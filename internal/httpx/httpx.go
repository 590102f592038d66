// Package httpx holds what all of forage's HTTP clients share: their name,
// their manners, and errors that are safe to show.
package httpx

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// UserAgent names forage honestly, with a place to learn more.
const UserAgent = "forage/1.0 (+https://github.com/forage/forage)"

// longestWait bounds the wait that a server can ask for.
const longestWait = 24 * time.Hour

// RetryAfter returns how long a reply asks its client to wait, up to a day.
// It reports false if the reply has no readable Retry-After header.
func RetryAfter(h http.Header) (time.Duration, bool) {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second)), true
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(time.Until(at), 0), longestWait), true
	}
	return 0, false
}

// Sleep waits for d, or returns the context's error if it ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Offline reports whether err is what a machine with no network gives: a name
// that could not be looked up, or no route. Trying again at once is of no use.
//
// Some systems answer "no such host" when they have no network, so one such
// error from one site may also mean that its name is wrong.
func Offline(err error) bool {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return !errors.Is(err, context.Canceled)
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	const wsaNetDown, wsaNetUnreachable, wsaHostUnreachable = 10050, 10051, 10065 // Windows
	return ok && slices.Contains([]syscall.Errno{
		syscall.ENETDOWN, syscall.ENETUNREACH, syscall.EHOSTUNREACH,
		wsaNetDown, wsaNetUnreachable, wsaHostUnreachable,
	}, errno)
}

// Cause returns the error of an [http.Client] without the request's URL, which
// may hold a key. Any other error comes back as it is.
func Cause(err error) error {
	if e, ok := err.(*url.Error); ok { //nolint:errorlint // a wrapped one already has the URL in its wrapper's text
		return e.Err
	}
	return err
}

// Redact returns s with each secret, plain or URL-escaped, replaced by "REDACTED".
func Redact(s string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			s = strings.NewReplacer(secret, "REDACTED", url.QueryEscape(secret), "REDACTED", url.PathEscape(secret), "REDACTED").Replace(s)
		}
	}
	return s
}

// RedactError returns an error that matches what err matches, but whose text
// holds none of the secrets.
func RedactError(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	if text := Redact(err.Error(), secrets...); text != err.Error() {
		return &redacted{text, err}
	}
	return err
}

// redacted has no Unwrap, so that a logger that walks the chain finds no secret.
type redacted struct {
	text string
	err  error
}

func (r *redacted) Error() string        { return r.text }
func (r *redacted) Is(target error) bool { return errors.Is(r.err, target) }
func (r *redacted) As(target any) bool   { return errors.As(r.err, target) }
