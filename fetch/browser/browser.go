// Package browser renders pages in a headless Chromium, Chrome or Edge that is
// already on the machine.
//
// The browser has no network of its own. Each page gets a private context
// whose only way out is a local proxy onto the fetcher's guarded connections.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"

	"github.com/forage/forage/fetch"
)

const maxTabs = 3

// Options configures a [Browser].
type Options struct {
	Path string // of the program; "" looks on PATH and in the usual places
}

// Browser is a [fetch.Browser]. Its process runs only while there are pages to
// render, with a temporary profile that holds nothing of them.
type Browser struct {
	opts Options
	tabs chan struct{}

	life    context.Context
	end     context.CancelFunc
	mu      sync.Mutex
	users   int
	running context.Context
	stop    func()
}

// New returns a browser, without looking for the program or starting it.
func New(o Options) *Browser {
	b := &Browser{opts: o, tabs: make(chan struct{}, maxTabs)}
	b.life, b.end = context.WithCancel(context.Background())
	return b
}

// Close abandons the pages that are still open, and waits for the process and its profile to be gone.
func (b *Browser) Close() error {
	b.end()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shutDown()
	return nil
}

// Path returns the program that would be run, or an error that wraps [fetch.ErrNoBrowser].
func (b *Browser) Path() (string, error) {
	if b.opts.Path != "" {
		path, err := exec.LookPath(b.opts.Path)
		if err != nil {
			return "", fmt.Errorf("%s cannot be run, so %w", b.opts.Path, fetch.ErrNoBrowser)
		}
		return path, nil
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge", "headless-shell",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fetch.ErrNoBrowser
}

// Render implements [fetch.Browser].
func (b *Browser) Render(ctx context.Context, t fetch.Tab) (html, url string, err error) {
	running, err := b.acquire()
	if err != nil {
		return "", "", err
	}
	defer b.release()
	select {
	case b.tabs <- struct{}{}:
		defer func() { <-b.tabs }()
	case <-ctx.Done():
		return "", "", ctx.Err()
	}
	return render(ctx, running, t)
}

// acquire returns the context of the running browser, which it starts if need be.
func (b *Browser) acquire() (context.Context, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		return nil, errors.New("the browser has been closed")
	}
	if b.running == nil || b.running.Err() != nil {
		b.shutDown()
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	b.users++
	return b.running, nil
}

func (b *Browser) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.users--; b.users == 0 {
		b.shutDown()
	}
}

func (b *Browser) shutDown() {
	if b.running != nil {
		b.stop()
		b.running = nil
	}
}

func (b *Browser) start() error {
	path, err := b.Path()
	if err != nil {
		return err
	}
	// Chromium also writes crash reports, font lists and sockets outside its profile.
	parent := os.TempDir()
	if len(parent) > 40 && runtime.GOOS == "linux" {
		parent = "/tmp" // it will not start if a socket's path is over 108 bytes
	}
	scratch, err := os.MkdirTemp(parent, "forage")
	if err != nil {
		return fmt.Errorf("start the browser: %w", err)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(b.life,
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck,
		chromedp.Env("XDG_CONFIG_HOME="+scratch, "XDG_CACHE_HOME="+scratch, "XDG_DATA_HOME="+scratch, "TMPDIR="+scratch,
			"BREAKPAD_DUMP_LOCATION="+filepath.Join(scratch, "crashes")),
		func(a *chromedp.ExecAllocator) {
			for _, flag := range flags() {
				if name, value, hasValue := strings.Cut(flag, "="); hasValue {
					chromedp.Flag(name, value)(a)
				} else {
					chromedp.Flag(name, true)(a)
				}
			}
		})
	silent := func(string, ...any) {}
	running, stopBrowser := chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	b.running, b.stop = running, func() {
		stopBrowser()
		stopAllocator()
		_ = os.RemoveAll(scratch)
	}
	if err := chromedp.Do(running); err != nil {
		b.shutDown()
		return fmt.Errorf("start the browser %s: %w", path, err)
	}
	return nil
}

func flags() []string {
	return []string{
		// What the browser wants for itself goes to a proxy whose name, like every other, does not resolve.
		"proxy-server=http://nowhere.invalid",
		"proxy-bypass-list=" + bypassNothing,
		"host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		// UDP cannot go through a proxy.
		"disable-quic", "force-webrtc-ip-handling-policy=disable_non_proxied_udp", "webrtc-ip-handling-policy=disable_non_proxied_udp",

		"disable-background-networking", "disable-component-update", "disable-sync", "disable-default-apps", "disable-extensions",
		"disable-breakpad", "disable-domain-reliability", "disable-client-side-phishing-detection", "no-pings",
		"disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable",
		"password-store=basic", "use-mock-keychain", "disable-dev-shm-usage", "enable-automation",
		"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
		"blink-settings=imagesEnabled=false", "disable-remote-fonts", "autoplay-policy=user-gesture-required", "block-new-web-contents",
	}
}

// bypassNothing takes back Chromium's rule that loopback and link-local addresses skip the proxy.
const bypassNothing = "<-loopback>"
