// Package weburl holds the rules for web addresses as text: finding them,
// escaping them, and telling when two spellings name one page or one site.
package weburl

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Is reports whether s starts as an http or https URL does.
func Is(s string) bool {
	scheme, _, ok := strings.Cut(s, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// WithScheme returns an address as a URL, taking a bare one for https.
func WithScheme(address string) string {
	address = strings.TrimSpace(address)
	if before, _, ok := strings.Cut(address, "://"); !ok || strings.Contains(before, "/") {
		return "https://" + address
	}
	return address
}

// Key returns what identifies a page, and its host with any port. The scheme,
// "www.", a last slash, tracking parameters and a fragment that is no [Route]
// make no difference. Both are empty if it is no web address.
func Key(address string) (key, host string) {
	u, err := url.Parse(WithScheme(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", ""
	}
	if query, err := url.ParseQuery(u.RawQuery); err == nil {
		maps.DeleteFunc(query, func(name string, _ []string) bool {
			return strings.HasPrefix(name, "utm_") || name == "fbclid" || name == "gclid"
		})
		u.RawQuery = query.Encode()
	}
	host = strings.ToLower(u.Host)
	return strings.TrimPrefix(host, "www.") + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery + "#" + strings.TrimSuffix(Route(u.Fragment), "/"), host
}

// Route returns a fragment if it chooses the page, as on script-driven sites, and else nothing.
func Route(fragment string) string {
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		return fragment
	}
	return ""
}

// Within reports whether host is one of the domains, which are in lower case,
// or lies under one: example.com covers docs.example.com, but not badexample.com.
func Within(host string, domains ...string) bool {
	host = "." + strings.TrimSuffix(strings.ToLower(host), ".")
	return slices.ContainsFunc(domains, func(domain string) bool { return domain != "" && strings.HasSuffix(host, "."+domain) })
}

// Escape percent-encodes each byte of s that is not visible ASCII, and each of also.
func Escape(s, also string) string {
	const hex = "0123456789ABCDEF"
	var escaped []byte
	copied := 0
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c >= 0x7f || strings.IndexByte(also, c) >= 0 {
			escaped, copied = append(append(escaped, s[copied:i]...), '%', hex[c>>4], hex[c&15]), i+1
		}
	}
	if copied == 0 {
		return s
	}
	return string(escaped) + s[copied:]
}
