package weburl

import (
	"strings"

	"github.com/forage/forage/internal/text"
)

// inside is a piece of an address: brackets count only in pairs.
const inside = "(?:[^\\s<>\"`()\\[\\]“”«»（），。、；！？]|\\([^\\s()]*\\)|\\[[0-9a-fA-F:]*\\])"

var pattern = text.Pattern(`(?i)(https?://` + inside + `+)|\b(?:[a-z0-9-]+\.)+[a-z]{2,}\b(?:[/:]` + inside + `*)?`)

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
