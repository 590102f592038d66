package httpx

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Proxy is [http.ProxyFromEnvironment] for the given environment: it obeys
// HTTP_PROXY, HTTPS_PROXY and NO_PROXY, in upper or lower case.
func Proxy(getenv func(string) string) func(*http.Request) (*url.URL, error) {
	get := func(name string) string {
		return cmp.Or(strings.TrimSpace(getenv(name)), strings.TrimSpace(getenv(strings.ToLower(name))))
	}
	proxy := (&httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}).ProxyFunc()
	return func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }
}
