package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/forage/forage/research"
)

// checkOutput refuses, before any work, a file that -o could not write.
func checkOutput(path string) error {
	if path == "" {
		return nil
	}
	if kind := strings.ToLower(filepath.Ext(path)); kind != ".md" && kind != ".json" {
		return fmt.Errorf("-o %s: the name must end in .md or .json", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("-o %s: there is no folder %s; make it first", path, filepath.Dir(path))
	}
	return nil
}

// export writes a report to a file, in the format that its name asks for.
func (c *cli) export(_ context.Context, report *research.Report, path string) (err error) {
	content := []byte(report.Markdown)
	if strings.EqualFold(filepath.Ext(path), ".json") {
		if content, err = json.MarshalIndent(report, "", "  "); err != nil {
			return err
		}
	}
	return os.WriteFile(path, content, 0o600)
}
