package webtool

import (
	"errors"
	"sync"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/text/weburl"
)

// shown is the URLs that a conversation has seen. Nil admits every URL.
type shown struct {
	mu    sync.Mutex
	urls  map[string]fetch.Request // by weburl.Key
	hosts map[string]bool          // that the user named
}

// Allow admits the URLs in a user's message, bare ones such as go.dev/doc too.
// It matters only with [Options.ShownOnly]. Never pass it a model's words.
func (t *Toolset) Allow(message string) { t.shown.addText(fetch.Asked, message) }

func (s *shown) addText(origin fetch.Origin, text string) {
	if s == nil {
		return
	}
	for _, address := range weburl.Find(text, origin == fetch.Asked) {
		s.add(origin, address)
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
	key, host := weburl.Key(address)
	if key == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.urls[key]; !known || origin == fetch.Asked {
		s.urls[key] = fetch.Request{URL: address, Origin: origin}
	}
	if origin == fetch.Asked {
		s.hosts[host] = true
	}
}

// request returns what to fetch for an address that the model wrote: the URL
// as it was shown, so that the model's spelling of it carries nothing.
func (s *shown) request(address string) (fetch.Request, error) {
	if s == nil {
		return fetch.Request{URL: address, Origin: fetch.Asked}, nil
	}
	key, _ := weburl.Key(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if request, ok := s.urls[key]; ok {
		return request, nil
	}
	return fetch.Request{}, errors.New("that URL came from neither the user nor a result; copy one exactly, or search for the page")
}

func (s *shown) admitsHost(host string) bool {
	if s == nil {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hosts[host]
}
