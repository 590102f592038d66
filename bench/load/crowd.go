package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/forage/forage/internal/standin"
)

// crowd is the clients, and what they saw. None pauses between its calls.
type crowd struct {
	server, web string
	client      *http.Client

	mu       sync.Mutex
	times    map[string][]time.Duration
	failures []error
}

func newCrowd(server, web string) *crowd {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}, Timeout: 3 * time.Minute}
	return &crowd{server: server, web: web, client: client, times: map[string][]time.Duration{}}
}

// start has the clients call until ctx ends. Each then sees its last call through.
func (c *crowd) start(ctx context.Context, clients int) (wait func()) {
	page := c.web + "/marrow.html"
	var group sync.WaitGroup
	for client := range clients {
		group.Go(func() {
			for turn := client / 2; ctx.Err() == nil; turn++ {
				if client%2 == 0 {
					c.timed("a whole run", func() error { return c.research(client, turn) })
					continue
				}
				calls := [][3]string{ // the request, its body, and words of a right answer
					{"POST /api/search", fmt.Sprintf(`{"query":"granite %d-%d"}`, client, turn), page},
					{"POST /api/fetch", `{"url":"` + page + `"}`, standin.Fact},
					{"POST /search", `{"query":"granite","include_raw_content":true}`, page},
					{"POST /extract", `{"urls":"` + page + `"}`, standin.Fact},
					{"GET /search?format=json&q=granite", "", page},
					{"POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fetch","arguments":{"url":"` + page + `"}}}`, standin.Fact},
					{"GET /api/history", "", "["},
					{"GET /api/recall?q=Marrow", "", "["},
				}
				call := calls[turn%len(calls)]
				c.timed(call[0], func() error { _, err := c.send(call[0], call[1], call[2]); return err })
			}
		})
	}
	return group.Wait
}

// research starts a run, follows its events to their end, and reads its report.
func (c *crowd) research(client, turn int) error {
	body, err := c.send("POST /api/runs", fmt.Sprintf(`{"question":%q,"depth":"quick","instruction":"for reader %d-%d"}`, standin.Question, client, turn), "id")
	var run struct{ ID string }
	if err == nil {
		err = json.Unmarshal(body, &run)
	}
	if err == nil {
		_, err = c.send("GET /api/runs/"+run.ID+"/events", "", `"kind":"end"`)
	}
	if err == nil {
		_, err = c.send("GET /api/runs/"+run.ID, "", `"status":"answered"`)
	}
	return err
}

func (c *crowd) send(line, body, want string) ([]byte, error) {
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequest(method, c.server+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	resp, err := c.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	got, err := io.ReadAll(resp.Body)
	if err == nil && (resp.StatusCode != http.StatusOK || !strings.Contains(string(got), want)) {
		err = fmt.Errorf("%s: %s: %.300s", line, resp.Status, got)
	}
	return got, err
}

func (c *crowd) timed(name string, call func() error) {
	start := time.Now()
	err := call()
	took := time.Since(start)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.times[name] = append(c.times[name], took); err != nil {
		c.failures = append(c.failures, err)
	}
}

func (c *crowd) print() {
	fmt.Printf("\n%-36s %7s %9s %9s\n", "", "calls", "median", "99th")
	for _, name := range slices.Sorted(maps.Keys(c.times)) {
		times := c.times[name]
		slices.Sort(times)
		fmt.Printf("%-36s %7d %9s %9s\n", name, len(times), times[len(times)/2].Round(time.Millisecond), times[len(times)*99/100].Round(time.Millisecond))
	}
	fmt.Println(len(c.failures), "failed")
}
