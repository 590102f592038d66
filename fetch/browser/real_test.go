//go:build real

package browser_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/forage/forage/fetch"
	"github.com/forage/forage/fetch/browser"
)

const sentence = "The lighthouse was first lit in 1854, and it still guides the ferries into the harbour."

// forbidden listens on TCP and UDP ports that no page may reach, and counts what arrives.
func forbidden(t *testing.T) (tcp, udp string, reached *atomic.Int32) {
	reached = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { reached.Add(1) }
	server.Start()
	t.Cleanup(server.Close)
	packets, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { packets.Close() })
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 1500)); err == nil {
			reached.Add(1)
		}
	}()
	return server.Listener.Addr().String(), packets.LocalAddr().String(), reached
}

func TestRealChromium(t *testing.T) {
	scratch, err := os.MkdirTemp("", "t") // short enough to be used for the browser's own files
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	t.Setenv("TMPDIR", scratch)
	t.Setenv("HOME", scratch)

	other, udp, reached := forbidden(t)
	mux := http.NewServeMux()
	shell := func(path, script string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><title>App</title><div id="root"></div><script>
				const show = text => { root.innerHTML = "<article><p>" + text + "</p></article>" }, other = %q; %s</script>`, other, script)
		})
	}
	shell("/app", `alert("hello"); fetch("/data").then(r => r.text()).then(show)`)
	shell("/live", `new WebSocket("ws://" + location.host + "/socket").onmessage = e => show(e.data)`)
	shell("/nosy", `fetch("http://" + other).catch(() => {}); fetch("https://" + other).catch(() => {}); fetch("/bounce").catch(() => {});
		new WebSocket("ws://" + other); navigator.sendBeacon("http://" + other, "x"); window.open("http://" + other);
		new Worker(URL.createObjectURL(new Blob(["fetch('http://" + other + "')"])));
		document.body.insertAdjacentHTML("beforeend", "<iframe src='http://" + other + "'></iframe><link rel=preconnect href='http://" + other + "'>");
		const peer = new RTCPeerConnection({iceServers: [{urls: "stun:`+udp+`"}]}); peer.createDataChannel("x"); peer.setLocalDescription();
		fetch("/data").then(r => r.text()).then(show)`)
	shell("/leave", `location = "http://" + other`)
	shell("/sneak", `location = "/closed"`)
	shell("/stuck", `for (;;) {}`)
	mux.Handle("/bounce", http.RedirectHandler("http://"+other, http.StatusFound))
	mux.Handle("/socket", websocket.Handler(func(c *websocket.Conn) { _, _ = io.WriteString(c, sentence); _, _ = io.ReadAll(c) }))
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /closed") })
	mux.HandleFunc("/closed", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	mux.HandleFunc("/data", func(w http.ResponseWriter, r *http.Request) {
		if time.Sleep(700 * time.Millisecond); strings.HasPrefix(r.UserAgent(), "forage/") {
			_, _ = io.WriteString(w, sentence)
		}
	})
	site := httptest.NewServer(mux)
	defer site.Close()

	b := browser.New(browser.Options{})
	defer b.Close()
	read := func(o fetch.Options, r fetch.Request) (string, error) {
		o.Browser, r.URL = b, site.URL+r.URL
		client, err := fetch.New(o)
		if err != nil {
			return "", err
		}
		doc, err := client.Fetch(t.Context(), r)
		if err != nil {
			return "", err
		}
		return doc.Text(), nil
	}
	for _, r := range []fetch.Request{{URL: "/app"}, {URL: "/live", Browser: true}, {URL: "/nosy", Browser: true}} {
		r.Origin = fetch.Typed
		if text, err := read(fetch.Options{}, r); text != sentence {
			t.Errorf("%s: %q, %v", r.URL, text, err)
		}
	}
	if _, err := read(fetch.Options{}, fetch.Request{URL: "/leave", Origin: fetch.Typed, Browser: true}); !errors.Is(err, fetch.ErrPrivate) {
		t.Errorf("leaving for another private port: %v", err)
	}
	if _, err := read(fetch.Options{AllowPrivate: true}, fetch.Request{URL: "/sneak", Browser: true}); !errors.Is(err, fetch.ErrRobots) {
		t.Errorf("leaving for a page that robots.txt forbids: %v", err)
	}
	if _, err := read(fetch.Options{Timeout: 3 * time.Second}, fetch.Request{URL: "/stuck", Origin: fetch.Typed, Browser: true}); !errors.Is(err, fetch.ErrTimeout) {
		t.Errorf("an endless script: %v", err)
	}
	if reached.Load() > 0 {
		t.Error("the browser got past the guard")
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left on disk: %v", left)
	}
}
