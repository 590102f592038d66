//go:build real

package export_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

func TestRealChromiumShowsQuotations(t *testing.T) {
	exported := write(t, "html", run(t, written))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, exported) }))
	defer site.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 80*time.Second)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()

	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	// shows waits until n of the selected elements are visible, and within the window's width.
	shows := func(when, selector string, n int) {
		t.Helper()
		count := fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.getBoundingClientRect())
			.filter(r => r.height > 0 && r.left >= 0 && r.right <= innerWidth).length`, selector)
		for got := -1; got != n; time.Sleep(20 * time.Millisecond) {
			var err error
			if got, err = chromedp.Run(ctx, chromedp.Evaluate[int](count)); err != nil {
				t.Fatalf("%s: waiting for %d of %s: %v", when, n, selector, err)
			}
		}
	}

	do(chromedp.EmulateViewport(360, 700, chromedp.EmulateTouch), chromedp.Navigate(site.URL))
	shows("at rest", ".card, .notes", 0)
	at, err := chromedp.Run(ctx, chromedp.Evaluate[[]float64](`(r => [r.x + 5, r.y + 5])(document.querySelector("td .label").getBoundingClientRect())`))
	if err != nil {
		t.Fatal(err)
	}
	do(chromedp.KeyEvent("\t"))
	shows("on focus", "p .card", 1)
	do(chromedp.TapXY(5, 650))
	shows("after a tap elsewhere", ".card", 0)
	do(chromedp.MouseEvent(chromedp.MouseMoved, at[0], at[1]))
	shows("on hover", "td .card", 1)
	do(chromedp.MouseEvent(chromedp.MouseMoved, 5, 650))
	shows("after hover", ".card", 0)
	do(chromedp.TapXY(at[0], at[1]))
	shows("on a tap", "td .card", 1)
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}); err != nil {
		t.Fatal(err)
	}
	shows("in print", ".card", 0)
	shows("in print", ".notes p", 2)
}
