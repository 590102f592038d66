package diskcache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

func TestPutGetDelete(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	c := New(dir, 1<<20, false)
	c.Put("a", []byte("one"))
	c.Put("b", []byte("two"))
	if value, stored, ok := New(dir, 1<<20, true).Get("a"); !ok || string(value) != "one" || time.Since(stored) > time.Minute {
		t.Errorf("got %q, stored %v", value, stored)
	}
	if info, _ := os.Stat(c.path("a")); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	if err := os.WriteFile(c.path("b"), []byte("a file that a crash cut short"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, ok := c.Get("b"); ok {
		t.Error("a damaged entry was served")
	}
	if err := c.Clear(); err != nil {
		t.Fatal(err)
	}
	if left, _ := c.list(); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

func TestNilAndReadOnlyWriteNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	for _, c := range []*Cache{New("", 1<<20, false), New(dir, 1<<20, true)} {
		c.Put("a", []byte("one"))
		if _, _, ok := c.Get("a"); ok || c.Delete("a") != nil || c.Clear() != nil {
			t.Error("it kept a value, or failed to remove none")
		}
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestBoundHoldsAcrossWriters(t *testing.T) {
	const size = 256 << 10
	dir, value := t.TempDir(), bytes.Repeat([]byte("x"), 10_000)
	var wg sync.WaitGroup
	for writer := range 4 {
		wg.Go(func() {
			for i := range 50 {
				c := New(dir, size, false) // each as a short-lived process would
				c.Put(fmt.Sprint(writer, i), value)
				c.Put("shared", value)
				if got, _, ok := c.Get("shared"); ok && !bytes.Equal(got, value) {
					t.Error("read half a value")
				}
			}
		})
	}
	wg.Wait()
	if entries, _ := New(dir, size, true).list(); len(entries)*len(value) > size || len(entries) < 5 {
		t.Errorf("%d entries", len(entries))
	}
}
