package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forage/forage/bench/internal/measure"
	"github.com/forage/forage/internal/standin"
)

// fetchOverMCP has each server fetch every page once, so that no cache helps.
// With no Node.js on its path, mcp-server-fetch reads pages in Python.
func (b *bench) fetchOverMCP(ctx context.Context, pages []page) error {
	fmt.Println("\n| `fetch` over MCP | pages read | start and handshake, ms | one page, ms | all pages, ms |\n| --- | --- | --- | --- | --- |")
	for _, build := range b.builds {
		if err := fetchAll(ctx, build.name, build.command(nil, "mcp", "--allow-host", "127.0.0.1"), pages); err != nil {
			return err
		}
	}
	if b.peer == "" {
		return nil
	}
	peer := exec.Command(filepath.Join(b.peer, "bin", "mcp-server-fetch"), "--allow-private-ips")
	peer.Env = measure.Env(b.builds[0].home)
	return fetchAll(ctx, "mcp-server-fetch", peer, pages)
}

func fetchAll(ctx context.Context, name string, server *exec.Cmd, pages []page) error {
	web := httptest.NewServer(standin.Web(site(pages)))
	defer web.Close()
	since := func(t time.Time) float64 { return 1000 * time.Since(t).Seconds() }

	start := time.Now()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "overhead", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return fmt.Errorf("start %s: %w", name, err)
	}
	defer session.Close()
	ready, read := since(start), 0
	var times measure.Sample
	start = time.Now()
	for i := range pages {
		asked := time.Now()
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "fetch", Arguments: map[string]any{"url": fmt.Sprintf("%s/%d.html", web.URL, i)}})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if times = append(times, since(asked)); !result.IsError {
			read++
		}
	}
	fmt.Printf("| %s | %d of %d | %s | %s | %s |\n", name, read, len(pages), measure.Number(ready), times, measure.Number(since(start)))
	return nil
}
