// Command fetch times the reading of 15 pages on 15 sites, each of which takes
// 200 ms to answer any request, the one for its robots.txt included.
//
//	go run ./fetch
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/forage/forage/fetch"
)

const (
	sites  = 15
	delay  = 200 * time.Millisecond
	target = 600 * time.Millisecond
)

func main() {
	runs := flag.Int("runs", 11, "how many times to read the pages")
	flag.Parse()

	page := "<!doctype html><title>Tides</title><nav>" + strings.Repeat(`<a href="/more">More</a>`, 2000) + "</nav><article>" +
		strings.Repeat("<p>Most coasts have <b>two</b> high tides a day, as the Moon pulls on both sides of the Earth.</p>", 500) + "</article>"
	var requests atomic.Int32
	var urls []string
	for range sites {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			time.Sleep(delay)
			if r.URL.Path == "/robots.txt" {
				_, _ = io.WriteString(w, "User-agent: *\nDisallow: /private/\n")
			} else {
				_, _ = io.WriteString(w, page)
			}
		}))
		defer site.Close()
		urls = append(urls, site.URL+"/tides")
	}

	var times []time.Duration
	for range max(*runs, 1) {
		took, err := readAll(urls)
		if err != nil {
			log.Fatal(err)
		}
		times = append(times, took.Round(time.Millisecond))
	}
	slices.Sort(times)
	median := times[len(times)/2]
	fmt.Printf("%d pages of %d KB, %d requests a run: median %s, best %s, worst %s; the target is %s\n",
		sites, len(page)>>10, int(requests.Load())/len(times), median, times[0], times[len(times)-1], target)
	if median >= target {
		log.Fatal("too slow")
	}
}

// readAll starts with a new client and an empty cache, as a first run does.
func readAll(urls []string) (time.Duration, error) {
	cache, err := os.MkdirTemp("", "forage-bench")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(cache)
	start := time.Now()
	client, err := fetch.New(fetch.Options{AllowHosts: []string{"127.0.0.1"}, CacheDir: cache})
	if err != nil {
		return 0, err
	}
	var group errgroup.Group
	for _, url := range urls {
		group.Go(func() error {
			_, err := client.Fetch(context.Background(), fetch.Request{URL: url})
			return err
		})
	}
	err = group.Wait()
	return time.Since(start), err
}
