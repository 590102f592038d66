//go:build real

package cite_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/forage/forage/extract"
)

// A browser that finds the quotation scrolls down to it.
func TestRealChromiumFindsQuotations(t *testing.T) {
	cases := []struct {
		html, quote string
		found       bool
	}{
		{`<p>Salt &amp; low-fat milk (2%), 1,200 ml.`, "Salt & low-fat milk (2%), 1,200 ml.", true},
		{"<p>The <b>tower</b> was\n built of stone,<sup>[4]</sup> and of timber in one short summer.", "The tower was built of stone, and of timber in one short summer.", true},
		{`<p>“In 1932, it’s said,<sup>[1]</sup> the U.S. bought Zürich’s bell.”`, "“In 1932, it’s said, the U.S. bought Zürich’s bell.”", true},
		{`<table><tr><td>North Quay<td>12 min</table>`, "North Quay | 12 min", true},
		{`<p>Bring these:<ul><li>a rope<li>a lamp</ul>`, "Bring these:\na rope\na lamp", true},
		{`<p>Call <code>http.Get(url)</code> and then <code>resp.Body.Close()</code>.`, "Call http.Get(url) and then resp.Body.Close().", true},
		{`<p>前言。这座大桥于1932年开通，每周通行很多汽车，是城市的象征。`, "这座大桥于1932年开通，每周通行很多汽车，是城市的象征。", true},
		{`<p>Something else entirely.`, "The page does not have these words.", false},
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if i, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, `<!doctype html><div style="height:5000px">Top</div>`, cases[i].html)
		}
	}))
	defer site.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 80*time.Second)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	for i, c := range cases {
		a := quoting(&extract.Document{URL: fmt.Sprint(site.URL, "/", i)}, c.quote, 0)
		link := a.Link(a.Sentences[0], 0)
		if _, err := chromedp.Run(ctx, chromedp.Navigate(link)); err != nil {
			t.Fatal(err)
		}
		found := false
		for try := 0; try < 40 && !found; try++ {
			time.Sleep(100 * time.Millisecond)
			var err error
			if found, err = chromedp.Run(ctx, chromedp.Evaluate[bool]("scrollY > 0")); err != nil {
				t.Fatal(err)
			}
		}
		if found != c.found {
			t.Errorf("%s: found is %t", link, found)
		}
	}
}
