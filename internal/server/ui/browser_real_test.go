//go:build real

package ui_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const patience = 20 * time.Second

// chromium starts a browser that can reach only this machine.
func chromium(t *testing.T) context.Context {
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("force-prefers-reduced-motion", true), // so that nothing moves under a click
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	must(t, chromedp.Do(ctx))
	return ctx
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tab is a user at a page. A script's error or a breach of the content security policy fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T, browser context.Context, url string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	must(t, chromedp.Do(ctx))
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for m, err := range messages {
			if err != nil {
				return
			}
			if !strings.HasPrefix(m.Text, "Failed to load resource") { // a refusal, which the page shows
				t.Errorf("console: %s (%s:%d)", m.Text, m.URL, m.Line)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-read })
	u := tab{t, ctx}
	u.do(chromedp.EmulateViewport(1360, 1400), chromedp.Navigate(url))
	return u
}

func (u tab) do(steps ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.ctx, patience)
	defer cancel()
	must(u.T, chromedp.Do(ctx, steps...))
}

// script fills a format with values as JavaScript.
func script(format string, values ...any) string {
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i], _ = json.Marshal(value)
	}
	return fmt.Sprintf(format, encoded...)
}

func eval[T any](u tab, format string, values ...any) T {
	u.Helper()
	result, err := chromedp.Run(u.ctx, chromedp.Evaluate[T](script(format, values...), chromedp.EvalAwaitPromise))
	must(u.T, err)
	return result
}

// until waits for an expression to be true.
func (u tab) until(format string, values ...any) {
	u.Helper()
	condition := script(format, values...)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(25 * time.Millisecond) {
		if met, _ := chromedp.Run(u.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); met { // it fails while a page loads
			return
		}
	}
	u.Fatalf("never true: %s\nThe page says:\n%s", condition, eval[string](u, "document.body.innerText"))
}

// visible finds the first element that shows, of those with a selector and some text.
const visible = `[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.textContent.includes(%s))`

func (u tab) see(selector, text string)  { u.Helper(); u.until(visible, selector, text) }
func (u tab) miss(selector, text string) { u.Helper(); u.until("!"+visible, selector, text) }

func (u tab) count(selector string, want int) {
	u.Helper()
	u.until("document.querySelectorAll(%s).length === %s", selector, want)
}

// point returns the middle of an element, once it is in view.
func (u tab) point(selector, text string) (x, y float64) {
	u.Helper()
	u.see(selector, text)
	at := eval[[2]float64](u, `{ const e = `+visible+`; e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector, text)
	return at[0], at[1]
}

func (u tab) click(selector, text string) {
	u.Helper()
	u.do(chromedp.MouseClickXY(u.point(selector, text)))
}
func (u tab) tap(selector, text string) { u.Helper(); u.do(chromedp.TapXY(u.point(selector, text))) }
func (u tab) press(keys string)         { u.Helper(); u.do(chromedp.KeyEvent(keys)) }

func (u tab) hover(selector, text string) {
	u.Helper()
	x, y := u.point(selector, text)
	u.do(chromedp.MouseEvent("mouseMoved", x, y))
}

// paste puts text in a field, in place of what it held.
func (u tab) paste(selector, text string) {
	u.Helper()
	u.click(selector, "")
	u.until(`(document.activeElement.select(), document.execCommand("insertText", false, %s))`, text)
}

// ask sends a question from the box that shows.
func (u tab) ask(depth, question string) {
	u.Helper()
	u.paste(".composer textarea", question)
	u.click(".segments label", depth)
	u.click(".composer .primary", "")
	u.see(".turn:last-of-type h1", question)
}

func (u tab) ended(status string) {
	u.Helper()
	u.see(".turn:last-of-type[data-status="+status+"]", "")
}

func (u tab) open(name string) {
	u.Helper()
	u.click("nav .tab", name)
	u.see(map[string]string{"New": ".home", "History": ".entries", "Check": ".check"}[name], "")
}

func (u tab) escape() { u.Helper(); u.press(kb.Escape) }
