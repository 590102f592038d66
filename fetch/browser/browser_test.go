package browser_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/fetch/browser"
)

func TestScriptShellWithNoBrowser(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><div id="root"></div><script src="app.js"></script>`)
	}))
	defer site.Close()
	client, _ := fetch.New(fetch.Options{Browser: browser.New(browser.Options{Path: filepath.Join(t.TempDir(), "absent")})})
	_, err := client.Fetch(t.Context(), fetch.Request{URL: site.URL, Origin: fetch.Typed})
	if !errors.Is(err, extract.ErrScriptShell) || !errors.Is(err, fetch.ErrNoBrowser) {
		t.Errorf("error = %v", err)
	}
}
