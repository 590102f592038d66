package agent

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/forage/forage/extract"
)

// urls holds the addresses that an agent and its sub-agents may reach. A model
// that could make one up could be talked, by a page, into sending data out in it.
type urls struct {
	mu      sync.Mutex
	known   map[string]string // by key: the address as it was given
	named   map[string]bool   // the keys and the hosts of those that the user gave
	written strings.Builder   // the arguments of every call
}

var addresses = sync.OnceValue(func() (p struct{ full, bare *regexp.Regexp }) {
	const rest = "(?:[^\\s<>\"`()\\[\\]，。]|\\([^\\s()]*\\)|\\[[0-9a-fA-F:]+\\])"
	p.full = regexp.MustCompile(`(?i)https?://` + rest + `+`)
	p.bare = regexp.MustCompile(`(?i)(?:https?://` + rest + `+|\b(?:[a-z0-9-]+\.)+[a-z]{2,}\b(?:[/:]` + rest + `*)?)`)
	return p
})

// urlKey returns what identifies a page, and its host: the scheme, "www.", the
// fragment and a last slash are left out.
func urlKey(address string) (key, host string) {
	u, err := url.Parse(withScheme(address))
	if err != nil || u.Host == "" {
		return "", ""
	}
	host = strings.ToLower(u.Host)
	return strings.TrimPrefix(host, "www.") + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery, host
}

func withScheme(address string) string {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		return "https://" + address
	}
	return address
}

func find(pattern *regexp.Regexp, s string) []string {
	found := pattern.FindAllString(s, -1)
	for i := range found {
		found[i] = strings.TrimRight(found[i], ".,;:!?'*")
	}
	return found
}

func (c *Chat) knownURLs() *urls {
	u := &urls{known: map[string]string{}, named: map[string]bool{}}
	for _, t := range c.turns {
		u.fromUser(t.Message)
		for _, s := range t.Steps {
			for _, c := range s.Calls {
				u.wrote(string(c.Arguments))
				u.add(c.Shown)
			}
		}
	}
	return u
}

func (u *urls) fromUser(message string) {
	found := find(addresses().bare, message)
	u.add(found)
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, address := range found {
		if key, host := urlKey(address); key != "" {
			u.named[key], u.named[host] = true, true
		}
	}
}

func (u *urls) wrote(arguments string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.written.WriteString(strings.ToLower(arguments))
}

// fromResult admits and returns the addresses that a result shows, but for those
// that only echo the model, as "nothing found for …" does.
func (u *urls) fromResult(docs []*extract.Document, read string) (shown []string) {
	for _, doc := range docs {
		shown = append(shown, doc.URL)
		for _, link := range doc.Links {
			shown = append(shown, link.URL)
		}
	}
	u.mu.Lock()
	for _, address := range find(addresses().full, read) {
		if _, rest, _ := strings.Cut(strings.ToLower(address), "://"); !strings.Contains(u.written.String(), rest) {
			shown = append(shown, address)
		}
	}
	u.mu.Unlock()
	u.add(shown)
	return shown
}

func (u *urls) add(found []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, address := range found {
		if key, _ := urlKey(address); key != "" && u.known[key] == "" {
			u.known[key] = withScheme(address)
		}
	}
}

// admit checks the "url" argument of a tool that reaches the web, and restores
// its spelling. A tool that can change things keeps to the hosts that the user named.
func (u *urls) admit(o *offer, arguments map[string]any) error {
	address, ok := arguments["url"].(string)
	if !ok || !o.OpenWorld {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	key, host := urlKey(address)
	switch {
	case !o.ReadOnly && u.named[host]:
		arguments["url"] = withScheme(address)
	case !o.ReadOnly:
		return fmt.Errorf("%s reaches only the hosts that the user has named", o.Name)
	case u.known[key] != "":
		arguments["url"] = u.known[key]
	default:
		return fmt.Errorf("%s takes only a URL that the user gave or a result showed: search first", o.Name)
	}
	return nil
}

// Picked reports whether an agent is calling a tool, with ctx, on an address that
// it picked from a search or a page, as opposed to one that its user gave.
func Picked(ctx context.Context, address string) bool {
	r := parentOf(ctx)
	if r == nil {
		return false
	}
	r.urls.mu.Lock()
	defer r.urls.mu.Unlock()
	key, _ := urlKey(address)
	return !r.urls.named[key]
}
