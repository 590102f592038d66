package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/forage/forage/internal/text/weburl"
)

const maxURL = 16 << 10

var errURL = errors.New("not a web address; give one like https://example.org/page")

// IsURL reports whether something that the user typed names a web page and not
// a file or folder. Without a scheme it does so only if there is no such file
// and it starts like a host: "example.org/a" does, and "notes.md" does not.
func IsURL(arg string) bool {
	arg = strings.TrimSpace(arg)
	if scheme := schemeOf(arg); scheme != "" {
		return scheme != "file"
	}
	first, _, hasPath := strings.Cut(arg, "/")
	if _, err := os.Lstat(first); err == nil {
		return false
	}
	u, err := parseURL(arg)
	if err != nil || first == "" || strings.HasPrefix(first, ".") {
		return false
	}
	host := u.Hostname()
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || u.Port() != "" {
		return true
	}
	suffix, known := publicsuffix.PublicSuffix(host)
	alsoExtension := slices.Contains([]string{"md", "py", "sh", "rs", "pl", "ps", "cc", "tf", "ml", "so", "zip", "mov", "java"}, suffix)
	return strings.Contains(host, ".") && (known || strings.Contains(suffix, ".")) &&
		(!alsoExtension || hasPath || strings.HasPrefix(host, "www."))
}

// schemeOf returns the scheme of s, if it has one. What comes before the colon
// in "host:8080", "user:password@host" and `C:\notes` is none.
func schemeOf(s string) string {
	scheme, rest, found := strings.Cut(s, ":")
	scheme = strings.ToLower(scheme)
	if found && len(scheme) > 1 && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-") == "" &&
		(strings.HasPrefix(rest, "/") || slices.Contains([]string{"mailto", "javascript", "data", "file", "about", "tel"}, scheme)) {
		return scheme
	}
	return ""
}

// parseURL reads an address as people type it. Its errors never quote the
// address, which may hold a password.
func parseURL(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	bare := schemeOf(raw) == ""
	if bare {
		raw = "https://" + strings.TrimPrefix(raw, "//")
	}
	u, err := url.Parse(raw)
	if err != nil {
		return nil, errURL
	}
	if bare {
		// Machines on a local network seldom have certificates.
		_, err := netip.ParseAddr(u.Hostname())
		if port := u.Port(); port != "443" && (port != "" || err == nil || !strings.Contains(u.Host, ".")) {
			u.Scheme = "http"
		}
	}
	return u, normalize(u)
}

// normalize puts u in the form that is sent, and checks that it is a web address.
func normalize(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("only http and https addresses are fetched, not %s", u.Scheme)
	}
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		var err error
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return errURL
		}
	}
	if host == "" {
		return errURL
	}
	u.Host = net.JoinHostPort(host, port)
	if port == "" || port == defaultPort(u) {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	u.Fragment, u.RawFragment = weburl.Route(u.Fragment), ""
	u.RawQuery = weburl.Escape(u.RawQuery, "")
	if len(u.String()) > maxURL {
		return fmt.Errorf("the address is over %d characters long", maxURL)
	}
	return nil
}

func defaultPort(u *url.URL) string {
	if u.Scheme == "https" {
		return "443"
	}
	return "80"
}

func hostPort(u *url.URL) string {
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPort(u)))
}

// Redact returns an address without its user name and password, for showing.
func Redact(address string) string {
	address = strings.TrimSpace(address)
	start := 0
	if scheme := schemeOf(address); scheme != "" {
		start = len(address) - len(strings.TrimLeft(address[len(scheme)+1:], "/"))
	}
	authority := address[start:]
	// In an address that does not parse, a password may hold any character.
	if _, err := parseURL(address); !errors.Is(err, errURL) {
		if end := strings.IndexAny(authority, "/?#"); end >= 0 {
			authority = authority[:end]
		}
	}
	return address[:start] + address[start+strings.LastIndex(authority, "@")+1:]
}

// fileURL returns the file: URL of an absolute path.
func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// filePath returns the path that a file: URL names, and anything else as it is.
func filePath(s string) string {
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "file" || u.Path == "" {
		return s
	}
	if filepath.VolumeName(u.Path[1:]) != "" {
		return filepath.FromSlash(u.Path[1:])
	}
	return filepath.FromSlash(u.Path)
}
