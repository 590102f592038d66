package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/forage/forage/search"
)

// wiki is a provider of one's own.
type wiki struct{}

func (wiki) Name() string { return "wiki" }

func (wiki) Search(_ context.Context, q search.Query) ([]search.Result, error) {
	return []search.Result{{Title: "All about <b>" + q.Text + "</b>", URL: "https://wiki.example/1"}}, nil
}

// The client gives any provider its cleaning, filters, cache and rate limit.
func Example() {
	client, err := search.New(search.Options{
		Providers: []search.Provider{wiki{}},
		Services:  map[string]search.Service{"wiki": {Rate: 60, Burst: 5}},
	})
	if err != nil {
		log.Fatal(err)
	}
	results, err := client.Search(context.Background(), search.Query{Text: "tides"})
	fmt.Println(results[0].Title, err)
	// Output: All about tides <nil>
}
