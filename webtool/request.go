package webtool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/charset"
	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/weburl"
	"github.com/forage/forage/tool"
)

const (
	requestTimeout = 30 * time.Second
	maxBody        = 128 << 10 // more than a result can show
)

// Response is the Data of http_request.
type Response struct {
	Status    int               `json:"status"`
	Headers   map[string]string `json:"headers"`
	Body      string            `json:"body"`
	Truncated bool              `json:"truncated,omitempty"`
}

type requestInput struct {
	URL     string            `json:"url" jsonschema:"address of the API"`
	Method  string            `json:"method,omitempty" jsonschema:"GET, POST, PUT, PATCH, DELETE and so on; default GET"`
	Headers map[string]string `json:"headers,omitempty" jsonschema:"request headers"`
	Body    string            `json:"body,omitempty" jsonschema:"request body"`
}

func (t *Toolset) httpRequest(ctx context.Context, in requestInput) (tool.Result, error) {
	_, host := weburl.Key(in.URL)
	if host == "" {
		return tool.Result{}, errors.New("the url must be an http or https address")
	}
	if t.shown != nil && !t.shown.Host(in.URL) {
		return tool.Result{}, fmt.Errorf("the user has not named %s; ask them for the API's address", host)
	}
	method := strings.ToUpper(cmp.Or(strings.TrimSpace(in.Method), http.MethodGet))
	req, err := http.NewRequestWithContext(ctx, method, weburl.WithScheme(in.URL), strings.NewReader(in.Body))
	if err != nil {
		return tool.Result{}, httpx.Cause(err)
	}
	u := *req.URL
	if json.Valid([]byte(in.Body)) {
		req.Header.Set("Content-Type", "application/json")
	}
	for name, value := range in.Headers {
		req.Header.Set(name, value)
	}
	req.Header.Del("Accept-Encoding") // so that the transport decompresses

	// A redirect elsewhere is shown, not followed: any header may hold a key.
	client := http.Client{Transport: t.guarded, Timeout: requestTimeout, CheckRedirect: func(r *http.Request, via []*http.Request) error {
		if r.URL.Host != u.Host || r.URL.Scheme != u.Scheme || len(via) > 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		return tool.Result{}, fmt.Errorf("the request failed: %w", httpx.Cause(err))
	}
	defer resp.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	if err != nil {
		return tool.Result{}, fmt.Errorf("the server answered HTTP %d, but its reply was cut short: %w", resp.StatusCode, err)
	}

	out := Response{Status: resp.StatusCode, Headers: map[string]string{}}
	head := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", out.Status, http.StatusText(out.Status))) + "\n"
	for _, name := range []string{"Content-Type", "Location", "Link", "ETag", "Retry-After", "Allow"} {
		if value := (budget{500, 300}).shorten(text.Line(resp.Header.Get(name))); value != "" {
			out.Headers[name] = value
			head += name + ": " + value + "\n"
		}
	}
	decoded, note := string(charset.Decode(raw, resp.Header.Get("Content-Type"))), ""
	if strings.ContainsRune(decoded, 0) {
		decoded, note = "", "[The body is not text. To read a document, use fetch.]"
	}
	whole := text.Clean(decoded)
	if out.Body = t.room(head).cut(whole); len(out.Body) < len(whole) {
		out.Truncated, note = true, "[The body goes on. Ask the API for less.]"
	}
	result := tool.Result{Text: strings.TrimSpace(head + "\n" + strings.TrimSpace(out.Body+"\n\n"+note)), Data: out}
	if out.Status/100 == 2 && out.Body != "" {
		u.User, u.RawQuery = nil, "" // they may hold a key, and a document is cited and stored
		doc := &extract.Document{URL: u.String(), Title: u.Host, Blocks: []extract.Block{{Text: out.Body}}, FetchedAt: time.Now(), Private: true}
		result.Documents = []*extract.Document{doc}
	}
	return result, nil
}
