package webtool

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
)

// shown is the URLs that a conversation has seen. Nil admits every URL.
type shown struct {
	mu    sync.Mutex
	urls  map[string]fetch.Request // by spelling
	hosts map[string]bool          // that the user named
}

// Allow admits the URLs in a user's message, bare ones such as go.dev/doc too.
// It matters only with [Options.ShownOnly]. Never pass it a model's words.
func (t *Toolset) Allow(message string) { t.shown.addText(fetch.Asked, message) }

// AllowDocuments admits the addresses and links of documents that the model
// was shown some other way, such as in an earlier part of a saved conversation.
func (t *Toolset) AllowDocuments(docs ...*extract.Document) {
	for _, doc := range docs {
		t.shown.addPage(doc, "")
	}
}

var addresses = sync.OnceValue(func() *regexp.Regexp {
	const rest = `[^\s<>"“”«»，。、；！？）` + "`]"
	return regexp.MustCompile(`(?i)(https?://` + rest + `+)|\b(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:/` + rest + `*)?`)
})

func (s *shown) addText(origin fetch.Origin, text string) {
	if s == nil {
		return
	}
	// In a Markdown link, the address starts after the bracket.
	for _, match := range addresses().FindAllStringSubmatch(strings.ReplaceAll(text, "](", " ("), -1) {
		address := match[0]
		if match[1] == "" && origin != fetch.Asked {
			continue
		}
		// The punctuation at its end may be the sentence's or the URL's.
		for range 5 {
			s.add(origin, address)
			if !strings.ContainsAny(address[len(address)-1:], ".,;:!?)]}'*_") {
				break
			}
			address = address[:len(address)-1]
		}
	}
}

func (s *shown) addPage(doc *extract.Document, content string) {
	s.add(fetch.Found, doc.URL)
	s.addText(fetch.Found, content)
	for _, link := range doc.Links {
		s.add(fetch.Found, link.URL)
	}
}

func (s *shown) add(origin fetch.Origin, address string) {
	if s == nil {
		return
	}
	u := parse(address)
	if u == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.urls[spelling(u)]; !known || origin == fetch.Asked {
		s.urls[spelling(u)] = fetch.Request{URL: u.String(), Origin: origin}
	}
	if origin == fetch.Asked {
		s.hosts[strings.ToLower(u.Host)] = true
	}
}

// request returns what to fetch for an address that the model wrote: the URL
// as it was shown, so that the model's spelling of it carries nothing.
func (s *shown) request(address string) (fetch.Request, error) {
	if s == nil {
		return fetch.Request{URL: address, Origin: fetch.Asked}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if u := parse(address); u != nil {
		if request, ok := s.urls[spelling(u)]; ok {
			return request, nil
		}
	}
	return fetch.Request{}, errors.New("that URL came from neither the user nor a result; copy one exactly, or search for the page")
}

func (s *shown) admitsHost(u *url.URL) bool {
	if s == nil {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hosts[strings.ToLower(u.Host)]
}

// parse returns a web address, taking a bare one for https, or nil.
func parse(address string) *url.URL {
	address = strings.TrimSpace(address)
	if before, _, ok := strings.Cut(address, "://"); !ok || strings.Contains(before, "/") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

// spelling is the same for the ways in which a model may copy one URL.
func spelling(u *url.URL) string {
	return strings.TrimPrefix(strings.ToLower(u.Host), "www.") + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery
}
