package httpx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, " 0.5 ": time.Second / 2, "1e99": longestWait,
		"Sun, 06 Nov 1994 08:49:37 GMT": 0, "Fri, 31 Dec 9999 23:59:59 GMT": longestWait,
		"": -1, "soon": -1, "-3": -1, "NaN": -1,
	} {
		got, ok := RetryAfter(http.Header{"Retry-After": {value}})
		if ok != (want >= 0) || got != max(want, 0) {
			t.Errorf("RetryAfter(%q) = %v, %v", value, got, ok)
		}
	}
}

func TestOffline(t *testing.T) {
	dial := func(err error) error { return &url.Error{Err: &net.OpError{Op: "dial", Err: err}} }
	for err, want := range map[error]bool{
		dial(&net.DNSError{IsTemporary: true}):                    true,
		dial(os.NewSyscallError("connect", syscall.ENETUNREACH)):  true,
		dial(os.NewSyscallError("connect", syscall.ECONNREFUSED)): false,
		dial(&net.DNSError{UnwrapErr: context.Canceled}):          false,
		io.EOF: false,
	} {
		if Offline(err) != want {
			t.Errorf("Offline(%v) = %v", err, !want)
		}
	}
}

func TestErrorsLoseTheirKeys(t *testing.T) {
	if err := Cause(&url.Error{URL: "https://example.com/?key=k", Err: io.EOF}); err.Error() != "EOF" {
		t.Errorf("Cause gave %v", err)
	}
	err := RedactError(fmt.Errorf("a/b+c, a%%2Fb%%2Bc: %w", io.EOF), "", "a/b+c")
	if err.Error() != "REDACTED, REDACTED: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("RedactError gave %v", err)
	}
}
