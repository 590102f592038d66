//go:build real

package pdf

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRealPrintedPDF reads what Chromium prints: pages in two columns, with embedded fonts.
func TestRealPrintedPDF(t *testing.T) {
	dir := t.TempDir()
	page := `<!doctype html><meta charset=utf-8><title>Tides of the north</title><h1>Tides</h1><div style="columns: 2">`
	var sentences []string
	for i := range 60 {
		first := fmt.Sprintf("At station %d the official range was first measured in %d, when the Harbour Office in Malmö fitted a tide-proof gauge.", i, 1800+i)
		second := fmt.Sprintf("Its keeper wrote down %d readings a day for the rest of a long and rather uneventful life.", i+2)
		sentences = append(sentences, first, second)
		page += "<p>" + first + " " + second
	}
	source, printed := filepath.Join(dir, "tides.html"), filepath.Join(dir, "tides.pdf")
	if err := os.WriteFile(source, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(dir, "profile"), "--print-to-pdf=" + printed, source}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if output, err := exec.CommandContext(t.Context(), "chromium", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	content, err := os.ReadFile(printed)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := New(Options{}).Read(t.Context(), content, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, sentence := range sentences {
		if !strings.Contains(doc.Text(), sentence) {
			t.Errorf("missing: %s", sentence)
		}
	}
	if last := doc.Blocks[len(doc.Blocks)-1]; doc.Title != "Tides of the north" || last.Page < 3 || len(doc.Blocks) > 70 || t.Failed() {
		t.Errorf("title %q, %d blocks on %d pages:\n%s", doc.Title, len(doc.Blocks), last.Page, doc.Text())
	}
}
