package forage_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/forage/forage"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/internal/standin"
	"github.com/forage/forage/search"
)

func TestCloseLeavesNoConnection(t *testing.T) {
	var open atomic.Int64
	web := httptest.NewUnstartedServer(standin.Web(fstest.MapFS{"tram.txt": {Data: []byte("The tram line opened in 1911.")}}))
	web.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		open.Add(map[http.ConnState]int64{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	web.Start()
	defer web.Close()

	f, err := forage.New(forage.Options{
		Model:  "none",
		Search: search.Options{Services: map[string]search.Service{"searxng": {BaseURL: web.URL}}},
		Fetch:  fetch.Options{AllowHosts: []string{"127.0.0.1"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Ask(t.Context(), "When did the tram line open?"); err != nil || open.Load() == 0 {
		t.Fatalf("%v, with %d connections", err, open.Load())
	}
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(20 * time.Second); open.Load() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d connections are still open", open.Load())
		}
	}
}
