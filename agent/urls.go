package agent

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text/weburl"
)

// urls holds the addresses that an agent and its sub-agents may reach. A model
// that could make one up could be talked, by a page, into sending data out in it.
type urls struct {
	mu      sync.Mutex
	known   map[string]string // by key: the address as it was given
	named   map[string]bool   // the keys and the hosts of those that the user gave
	written strings.Builder   // the arguments of every call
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
	found := weburl.Find(message, true)
	u.add(found)
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, address := range found {
		if key, host := weburl.Key(address); key != "" {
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
	for _, address := range weburl.Find(read, false) {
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
		if key, _ := weburl.Key(address); key != "" && u.known[key] == "" {
			u.known[key] = weburl.WithScheme(address)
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
	key, host := weburl.Key(address)
	switch {
	case !o.ReadOnly && u.named[host]:
		arguments["url"] = weburl.WithScheme(address)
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
	key, _ := weburl.Key(address)
	return !r.urls.named[key]
}
