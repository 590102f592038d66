package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/diskcache"
	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/weburl"
)

// longestWait is how long a search without NoWait waits out a provider's rate limit.
const longestWait = 15 * time.Second

// Client searches one provider, several at once, or one after another until
// one answers. It keeps to their rate limits, cleans and filters what they
// find, and emits a warning when it has to do without one. It is safe for
// concurrent use.
type Client struct {
	opts   Options
	chains [][]*source // merged; the sources of one chain are tried in turn
	cache  *diskcache.Cache
	own    *http.Transport // nil if the caller gave one
}

// New returns a client. It sends no request and touches no file.
func New(o Options) (*Client, error) {
	if err := o.valid(); err != nil {
		return nil, err
	}
	o.Timeout = cmp.Or(o.Timeout, 15*time.Second)
	o.Count = cmp.Or(o.Count, 5)
	o.SnippetChars = cmp.Or(o.SnippetChars, 2048)
	var own *http.Transport
	if o.Transport == nil {
		own = &http.Transport{Proxy: o.Proxy, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute}
		o.Transport = own
	}
	c := &Client{opts: o, own: own, cache: diskcache.New(o.CacheDir, cacheBytes, o.ReadOnlyCache)}
	all := engines()
	for _, names := range o.choose() {
		var chain []*source
		for i, name := range names {
			at := slices.IndexFunc(all, func(e engine) bool { return e.name == name })
			if at < 0 {
				return nil, unknownProvider(name)
			}
			s, err := newService(all[at], o)
			if err != nil {
				return nil, err
			}
			chain = append(chain, &source{
				Provider: s, address: s.endpoint.String(), gate: s.gate, timeout: s.Timeout, cache: c.cache,
				spare: i < len(names)-1, narrow: i > 0 && name == "wikipedia",
			})
		}
		c.chains = append(c.chains, chain)
	}
	for _, p := range o.Providers {
		s := o.Services[p.Name()]
		gate := newGate(o, p.Name(), "", s.Rate, s.Burst)
		c.chains = append(c.chains, []*source{{Provider: p, gate: gate, timeout: cmp.Or(s.Timeout, o.Timeout), cache: c.cache}})
	}
	return c, nil
}

func unknownProvider(name string) error {
	return fmt.Errorf("%w %q; choose from %s", ErrProvider, name, strings.Join(Names(), ", "))
}

func (o Options) valid() error {
	negative := o.Timeout < 0 || o.SnippetChars < 0
	for name, s := range o.Services {
		// A misspelt name would send queries to a public engine in place of the service meant.
		if !slices.Contains(Names(), name) && !slices.ContainsFunc(o.Providers, func(p Provider) bool { return p.Name() == name }) {
			return unknownProvider(name)
		}
		negative = negative || s.Timeout < 0 || s.Burst < 0
	}
	if negative {
		return errors.New("a search's timeout, burst and snippet length cannot be negative")
	}
	return Query{Count: o.Count, Since: o.Since, Sites: o.Sites, Blocked: o.Blocked}.Valid()
}

// choose names the built-in providers of each chain.
func (o Options) choose() (chains [][]string) {
	for name := range strings.SplitSeq(strings.ToLower(o.Provider), ",") {
		name = strings.TrimSpace(name)
		if name != "" && !slices.ContainsFunc(chains, func(c []string) bool { return c[0] == name }) {
			chains = append(chains, []string{name})
		}
	}
	if len(chains) > 0 || len(o.Providers) > 0 {
		return chains
	}
	for _, e := range engines() {
		if s := o.Services[e.name]; e.own && s.BaseURL != "" || e.needsKey() && s.Key != "" {
			return [][]string{{e.name}}
		}
	}
	return [][]string{{"duckduckgo", "mojeek", "wikipedia"}}
}

// Name returns the providers that are asked first, with commas.
func (c *Client) Name() string {
	var names []string
	for _, chain := range c.chains {
		names = append(names, chain[0].Name())
	}
	return strings.Join(names, ",")
}

// CloseIdleConnections closes the connections that the client keeps for reuse.
// Those of Options.Transport are left to its owner.
func (c *Client) CloseIdleConnections() {
	if c.own != nil {
		c.own.CloseIdleConnections()
	}
}

// Forget drops every cached search.
func (c *Client) Forget() error { return c.cache.Clear() }

// Search returns at most q.Count results, best first. Finding nothing is not
// an error, and gives an empty slice.
func (c *Client) Search(ctx context.Context, q Query) ([]Result, error) {
	if err := q.Valid(); err != nil {
		return nil, err
	}
	if q.Text = text.Line(q.Text); q.Text == "" {
		return nil, errors.New("the query is empty; give some words to search for")
	}
	count := cmp.Or(q.Count, c.opts.Count)
	q.Count = count
	q = c.complete(q)
	if len(q.Sites)+len(q.Blocked) > 0 {
		q.Count = max(count, 10) // some will be filtered out
	}

	lists := make([][]Result, len(c.chains))
	failed := make([]failures, len(c.chains))
	var wg sync.WaitGroup
	for i, chain := range c.chains {
		wg.Go(func() { lists[i], failed[i] = failOver(ctx, chain, q) })
	}
	wg.Wait()
	results, faults := c.merge(lists, q, count), slices.Concat(failed...)
	if len(results) == 0 && len(faults) > 0 {
		return nil, cmp.Or(ctx.Err(), error(faults))
	}
	for _, f := range faults {
		event.Warn(ctx, "%s, so its results are missing", f.brief())
	}
	return results, nil
}

// complete gives a query the client's own language and filters.
func (c *Client) complete(q Query) Query {
	q.Language = cmp.Or(q.Language, c.opts.Language)
	q.Since = cmp.Or(q.Since, c.opts.Since)
	q.Blocked = domains(slices.Concat(q.Blocked, c.opts.Blocked))
	if q.Sites = domains(q.Sites); len(q.Sites) == 0 {
		q.Sites = domains(c.opts.Sites)
	}
	return q
}

// Admits reports whether a search for q could give a page: whether it passes
// both the query's filters and the client's own.
func (c *Client) Admits(q Query, address string, published time.Time) bool {
	return c.complete(q).Admits(address, published) && Query{Sites: c.opts.Sites}.Admits(address, published)
}

// Blocks reports whether a page is on a domain that the client is set to leave out.
func (c *Client) Blocks(address string) bool {
	return !Query{Blocked: c.opts.Blocked}.Admits(address, time.Time{})
}

// failOver returns the answer of the first source that gives one.
func failOver(ctx context.Context, chain []*source, q Query) ([]Result, failures) {
	var failed failures
	answer := func(s *source, results []Result) ([]Result, failures) {
		for _, f := range failed {
			if slices.Index(chain, f.source) < slices.Index(chain, s) {
				event.Warn(ctx, "%s, so %s was searched instead", f.brief(), s.Name())
			}
		}
		return results, nil
	}
	useless := func(s *source, results []Result) bool {
		return s.narrow && !slices.ContainsFunc(results, func(r Result) bool { return q.Admits(r.URL, r.Published) })
	}
	patience := longestWait
	if q.NoWait {
		patience = 0
	}
	for _, s := range chain {
		results, err := s.ask(ctx, q, patience)
		if err == nil && useless(s, results) {
			continue
		} else if err == nil {
			return answer(s, results)
		}
		failed = append(failed, failure{s, err})
		// One name that is refused may be a filter's doing, and the next costs
		// nothing to try. A resolver that is silent would be as slow for each.
		if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsTimeout || ctx.Err() != nil {
			return nil, failed
		}
	}
	if !q.NoWait || httpx.Offline(failed) {
		return nil, failed
	}

	// No provider is free: the one that will be soonest may be worth a short wait.
	soonest, least := -1, time.Duration(0)
	for i, f := range failed {
		if wait := f.source.gate.wait(); errors.Is(f.err, ErrRateLimited) && wait <= f.source.patience(q) && (soonest < 0 || wait < least) {
			soonest, least = i, wait
		}
	}
	if soonest >= 0 {
		s := failed[soonest].source
		if results, err := s.ask(ctx, q, s.patience(q)); err != nil {
			failed[soonest].err = err
		} else if !useless(s, results) {
			return answer(s, results)
		}
	}
	return nil, failed
}

// merge ranks the pages that pass the filters by the sum of their reciprocal
// ranks, so that one that several providers found comes first.
func (c *Client) merge(lists [][]Result, q Query, count int) []Result {
	type ranked struct {
		Result
		score float64
	}
	var pages []*ranked
	byAddress := map[string]*ranked{}
	for _, list := range lists {
		rank := 0
		for _, r := range list {
			if !c.Admits(q, r.URL, r.Published) {
				continue
			}
			key, _ := weburl.Key(r.URL)
			page := byAddress[key]
			if page == nil {
				page = &ranked{Result: r}
				byAddress[key], pages = page, append(pages, page)
			}
			page.Snippet = cmp.Or(page.Snippet, r.Snippet)
			page.Published = cmp.Or(page.Published, r.Published)
			page.score += 1 / float64(60+rank)
			rank++
		}
	}
	slices.SortStableFunc(pages, func(a, b *ranked) int { return cmp.Compare(b.score, a.score) })
	results := []Result{}
	for _, page := range pages {
		if len(results) == count {
			break
		}
		page.Snippet = text.Shorten(page.Snippet, c.opts.SnippetChars)
		if c.opts.OnResult == nil || c.opts.OnResult(&page.Result) {
			results = append(results, page.Result)
		}
	}
	return results
}
