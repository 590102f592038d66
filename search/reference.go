package search

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// wikipedia gives no dates: an article's timestamp is that of its last edit.
func (s *service) wikipedia(ctx context.Context, q Query) ([]Result, error) {
	endpoint := *s.endpoint
	if language, _ := locale(q.Language); s.BaseURL == "" && language != "" {
		endpoint.Host = cmp.Or(map[string]string{"nb": "no"}[language], language) + ".wikipedia.org"
	}
	f := fields{"action": "query", "list": "search", "format": "json", "srsearch": clip(q.Text, 300), "srlimit": q.Count}
	r, err := s.send(ctx, http.MethodGet, f.onto(&endpoint), nil)
	if err != nil {
		return nil, err
	}
	var body struct {
		Query struct{ Search []item }
		Error struct{ Code string }
	}
	if err := s.decode(r, &body); err != nil {
		return nil, err
	}
	if body.Error.Code == "ratelimited" {
		return nil, r.limited("it asked for fewer requests", time.Minute)
	}
	articles := strings.TrimSuffix(endpoint.Path, s.path) + "/wiki/"
	for i, it := range body.Query.Search {
		page := url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host, Path: articles + strings.ReplaceAll(it.Title, " ", "_")}
		body.Query.Search[i].URL = page.String()
	}
	return s.results(r, body.Query.Search)
}

func (s *service) arxiv(ctx context.Context, q Query) ([]Result, error) {
	query := arxivQuery(q.Text)
	if query == "" {
		return nil, nil
	}
	if q.Since != "" {
		const minute = "200601021504"
		query = fmt.Sprintf("(%s) AND submittedDate:[%s TO %s]", query, q.Since.cutoff().Format(minute), time.Now().UTC().Format(minute))
	}
	r, err := s.get(ctx, fields{"search_query": query, "max_results": q.Count, "sortBy": "relevance"}, "Accept", "application/atom+xml")
	if err != nil {
		return nil, err
	}
	var feed struct {
		XMLName xml.Name `xml:"feed"`
		Total   int      `xml:"totalResults"`
		Entries []struct {
			ID        string `xml:"id"`
			Title     string `xml:"title"`
			Summary   string `xml:"summary"`
			Published string `xml:"published"`
		} `xml:"entry"`
	}
	err = xml.Unmarshal(r.body, &feed)
	switch {
	case len(feed.Entries) == 1 && strings.Contains(feed.Entries[0].ID, "/api/errors"):
		return nil, fmt.Errorf("the search was refused (%s)", clip(plain(feed.Entries[0].Summary), 200))
	case r.status != http.StatusOK:
		return nil, s.refusal(r)
	case err != nil:
		return nil, s.unrecognised(r)
	case len(feed.Entries) == 0 && feed.Total > 0:
		return nil, transient{errors.New("it counted results but sent none; try again")}
	}
	var results []Result
	for _, e := range feed.Entries {
		results = append(results, Result{
			Title: html.EscapeString(e.Title), Snippet: html.EscapeString(e.Summary), Published: date(e.Published),
			URL: strings.Replace(e.ID, "http://arxiv.org/", "https://arxiv.org/", 1),
		})
	}
	return results, nil
}

// arxivQuery keeps a query that is written in arXiv's own syntax. Of any other
// it asks for any of the words, and leaves their weighing to arXiv's ranking:
// no abstract holds every word of a question.
func arxivQuery(query string) string {
	if field, _, ok := strings.Cut(strings.TrimLeft(query, "("), ":"); ok && strings.Contains(" all ti au abs co jr cat rn ", " "+field+" ") {
		return query
	}
	words := strings.FieldsFunc(strings.ToLower(clip(query, 400)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return ""
	}
	return "all:" + strings.Join(words, " OR all:")
}
