package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func folder(t *testing.T, files map[string]string) string {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

// titles lists the documents at path, and the names of the files that failed after a "!".
func titles(t *testing.T, path string) (got []string) {
	for doc, err := range newClient(t, Options{AllowPrivate: true}).Path(t.Context(), path) {
		if file, ok := errors.AsType[*FileError](err); ok {
			got = append(got, "!"+filepath.Base(file.Path))
		} else {
			got = append(got, doc.Title)
		}
	}
	return got
}

func TestFolder(t *testing.T) {
	site := serve(t, nil)
	const image = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	dir := folder(t, map[string]string{
		"a #1 é.txt": sentence, "b/c.md": "# Tides\n\nTwice a day.", "b/d.html": article, "broken.docx": "PK\x03\x04", "empty.txt": "",
		"photo.png": image, ".git/config": sentence, ".env": "KEY=1", "~$lock.docx": "x", "only/photo.png": image,
		"refresh.html": `<html><meta http-equiv=refresh content="0;url=` + site.URL + `">`,
	})
	want := []string{"a #1 é.txt", "Tides", "Lighthouse", "!broken.docx", "!refresh.html"}
	if os.Symlink(dir, filepath.Join(dir, "b", "loop")) == nil {
		for name, target := range map[string]string{"self": "self", "up": "..", "null": os.DevNull, "twin.txt": "b/c.md", "z-out": folder(t, nil)} {
			if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
		want = append(want, "!z-out")
	}
	if got := titles(t, dir); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]string{"photo.png": "!photo.png", "empty.txt": "!empty.txt", "absent": "!absent", "only": "!only", ".git": "config", ".env": ".env"} {
		if got := titles(t, filepath.Join(dir, name)); !slices.Equal(got, []string{want}) {
			t.Errorf("%s named outright: %q", name, got)
		}
	}
	if got := titles(t, fileURL(filepath.Join(dir, want[0]))); !slices.Equal(got, want[:1]) {
		t.Errorf("by its URL: %q", got)
	}
	if len(site.requests()) > 0 {
		t.Error("a local file caused a request")
	}
}

func TestFolderKeepsItsOrderAndCanBeLeft(t *testing.T) {
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("%03d.txt", i)] = sentence
	}
	dir := folder(t, files)
	if got := titles(t, dir); len(got) != 200 || !slices.IsSorted(got) {
		t.Errorf("got %q", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range newClient(t, Options{}).Path(ctx, dir) {
		errs = append(errs, err)
		cancel()
	}
	if !slices.Equal(errs, []error{nil, context.Canceled}) {
		t.Errorf("after cancelling: %v", errs)
	}
}
