package fetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/forage/forage/fetch"
	"github.com/forage/forage/fetch/browser"
	"github.com/forage/forage/fetch/pdf"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<title>Tides</title><nav><a href=/>Home</a></nav><p>Most coasts have two high tides a day.</p>")
	}))
	defer site.Close()
	ctx, address := context.Background(), site.URL

	client, err := fetch.New(fetch.Options{
		AllowHosts: []string{"127.0.0.1"},
		PDF:        pdf.New(pdf.Options{}),
		Browser:    browser.New(browser.Options{}),
	})
	if err != nil {
		log.Fatal(err)
	}
	doc, err := client.Fetch(ctx, fetch.Request{URL: address})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Title+":", doc.Text())
	// Output: Tides: Most coasts have two high tides a day.
}
