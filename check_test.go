package forage_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/forage/forage"
	"github.com/forage/forage/fetch"
)

// bridgeSite serves one page, and returns a Forage that may read it.
func bridgeSite() (*forage.Forage, *httptest.Server) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "The Alder Bridge opened in 1932. It carries 4,000 cars a day.")
	}))
	f, err := forage.New(forage.Options{Fetch: fetch.Options{AllowHosts: []string{"127.0.0.1"}}})
	if err != nil {
		log.Fatal(err)
	}
	return f, site
}

func ExampleForage_Check() {
	f, site := bridgeSite()
	defer site.Close()
	markdown := "The Alder Bridge opened in 1932. It carries 9,000 cars a day [1].\n\n[1]: " + site.URL

	result, err := f.Check(context.Background(), markdown)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Claims {
		fmt.Println(c.Verdict, "-", c.Claim)
	}
	// Output:
	// supported - The Alder Bridge opened in 1932.
	// unsupported - It carries 9,000 cars a day.
}

func TestCheckToolListsTheWorstClaimsOfALongText(t *testing.T) {
	f, site := bridgeSite()
	defer site.Close()
	arguments, _ := json.Marshal(map[string]string{
		"markdown": strings.Repeat("The Alder Bridge opened in 1932. ", 200) + "It carries 9,000 cars a day. " + site.URL,
	})
	result, err := f.CheckTool().Run(t.Context(), arguments)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Supported: 200.", "201. unsupported: It carries 9,000", "more are not listed"} {
		if !strings.Contains(result.Text, want) {
			t.Errorf("no %q in %s", want, result.Text)
		}
	}
	if data, _ := json.Marshal(result.Data); len(data)+len(result.Text) > 30000 {
		t.Errorf("%d bytes of data and %d of text", len(data), len(result.Text))
	}
}
