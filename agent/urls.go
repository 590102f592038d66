package agent

import (
	"fmt"

	"github.com/forage/forage/internal/allowlist"
	"github.com/forage/forage/internal/text/weburl"
)

// knownURLs returns the addresses that the chat has seen so far.
func (c *Chat) knownURLs() *allowlist.List {
	urls := new(allowlist.List)
	for _, t := range c.turns {
		urls.FromUser(t.Message)
		for _, s := range t.Steps {
			for _, c := range s.Calls {
				urls.FromModel(string(c.Arguments))
				urls.Add(c.Shown)
			}
		}
	}
	return urls
}

// admit checks the "url" argument of a tool that reaches the web, and restores
// its spelling. A tool that can change things keeps to the hosts that the user named.
func (r *run) admit(o *offer, arguments map[string]any) error {
	address, ok := arguments["url"].(string)
	if !ok || !o.OpenWorld {
		return nil
	}
	if o.ReadOnly {
		if address, _, ok = r.urls.Page(address); !ok {
			return fmt.Errorf("%s takes only a URL that the user gave or a result showed: search first", o.Name)
		}
	} else if !r.urls.Host(address) {
		return fmt.Errorf("%s reaches only the hosts that the user has named", o.Name)
	}
	arguments["url"] = weburl.WithScheme(address)
	return nil
}
