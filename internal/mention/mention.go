// Package mention finds the web addresses in a text, and tells when two
// spellings name one page. It serves the rule that a model fetches only what
// it was shown.
package mention

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// inside is a piece of an address: brackets count only in pairs.
const inside = "(?:[^\\s<>\"`()\\[\\]“”«»（），。、；！？]|\\([^\\s()]*\\)|\\[[0-9a-fA-F:]*\\])"

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(https?://` + inside + `+)|\b(?:[a-z0-9-]+\.)+[a-z]{2,}\b(?:[/:]` + inside + `*)?`)
})

// Find returns the http and https URLs in s, and with bare also addresses
// such as go.dev/doc, as people type them.
func Find(s string, bare bool) (found []string) {
	for _, match := range pattern().FindAllStringSubmatch(s, -1) {
		if bare || match[1] != "" {
			found = append(found, strings.TrimRight(match[0], ".,;:!?'*"))
		}
	}
	return found
}

// WithScheme returns an address as a URL, taking a bare one for https.
func WithScheme(address string) string {
	address = strings.TrimSpace(address)
	if before, _, ok := strings.Cut(address, "://"); !ok || strings.Contains(before, "/") {
		return "https://" + address
	}
	return address
}

// Key returns what identifies a page, without its scheme, "www.", fragment or
// last slash, and its host with any port. Both are empty if it is no web address.
func Key(address string) (key, host string) {
	u, err := url.Parse(WithScheme(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", ""
	}
	host = strings.ToLower(u.Host)
	return strings.TrimPrefix(host, "www.") + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery, host
}
