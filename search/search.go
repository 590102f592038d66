// Package search asks search services for pages.
//
// A search has four outcomes: results; none, with a nil error; an error that
// wraps [ErrRateLimited]; and any other error, which is a failure.
package search

import (
	"context"
	"errors"
	"time"
)

// ErrRateLimited marks a search that a service refused, or that was held back
// so as not to be refused.
var ErrRateLimited = errors.New("rate-limited")

// Provider is a search service. Implementations are safe for concurrent use.
type Provider interface {
	Name() string
	Search(ctx context.Context, q Query) ([]Result, error)
}

// Freshness limits results by their age: "day", "week", "month" or "year".
// The empty value admits any age.
type Freshness string

// Query is one search. Its zero fields take the client's defaults.
type Query struct {
	Text     string
	Count    int       // from 1 to 20
	Language string    // a BCP 47 tag, such as "de" or "pt-BR"
	Since    Freshness // by publication date
	Sites    []string  // only these domains and their subdomains
	Blocked  []string  // never these domains or their subdomains
	NoWait   bool      // go to the next provider, or give up, rather than wait out a rate limit
}

// Result is one page that a search found, in plain text.
type Result struct {
	Title     string    `json:"title"`
	URL       string    `json:"url"`
	Snippet   string    `json:"snippet"`
	Published time.Time `json:"published,omitzero"`
}
