package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/research"
)

var errNoFile = errors.New("the report is in memory, but could not be saved as a file")

// ReportPath returns the Markdown file in which a report has been saved, or "" if there is none.
func (s *Store) ReportPath(report *research.Report) string {
	path := filepath.Join(s.opts.Reports, fileName(report))
	if _, err := os.Stat(path); err != nil || s.opts.Reports == "" {
		return ""
	}
	return path
}

func fileName(report *research.Report) string {
	words := strings.FieldsFunc(strings.ToLower(text.Shorten(report.Question, 45)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
	})
	return strings.Join(append([]string{report.Created.UTC().Format(time.DateOnly)}, words...), "-") + fileSuffix(report.ID)
}

// fileSuffix ends the name of a run's file. What comes before it holds no dot.
func fileSuffix(id string) string { return "." + url.QueryEscape(id) + ".md" }

// saveFile replaces the file of any attempt that was killed before it committed, as a run keeps its date.
func (s *Store) saveFile(report *research.Report) error {
	if s.opts.Reports == "" {
		return nil
	}
	path := filepath.Join(s.opts.Reports, fileName(report))
	err := os.MkdirAll(s.opts.Reports, 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(report.Markdown), 0o600)
	}
	if err != nil {
		os.Remove(path)
		return fmt.Errorf("%w: %w", errNoFile, err)
	}
	return nil
}

// removeFiles removes the saved report of a run.
func (s *Store) removeFiles(id string) error {
	folder, err := os.Open(s.opts.Reports)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	suffix := fileSuffix(id)
	for _, name := range names {
		if start, ok := strings.CutSuffix(name, suffix); ok && !strings.Contains(start, ".") {
			err = errors.Join(err, os.Remove(filepath.Join(s.opts.Reports, name)))
		}
	}
	return err
}
