package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

// FileError says why a local file was not read.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return text.Line(e.Path) + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

func fileError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &FileError{Path: path, Err: err}
}

// Bytes reads content that came from no address, such as an upload. Its name
// hints at its format, and gives it a file: URL.
func (c *Client) Bytes(ctx context.Context, name string, content []byte) (*extract.Document, error) {
	return c.readLocal(ctx, bytes.NewReader(content), int64(len(content)), fileURL(name))
}

// Stream is like [Client.Bytes], but reads no more of r than the size limits allow.
func (c *Client) Stream(ctx context.Context, name string, r io.Reader) (*extract.Document, error) {
	return c.readLocal(ctx, r, -1, fileURL(name))
}

// readLocal makes no request, so it follows no meta refresh and runs no script.
func (c *Client) readLocal(ctx context.Context, src io.Reader, size int64, address string) (*extract.Document, error) {
	r := &reply{release: func() {}}
	if err := c.load(ctx, r, src, size, address); err != nil {
		return nil, err
	}
	defer r.release()
	doc, err := c.decode(ctx, r.body, r.mediaType, "", address)
	if err != nil {
		return nil, err
	}
	if len(doc.Blocks) == 0 {
		return nil, extract.ErrNoText
	}
	if doc.Title == "" {
		name, _ := url.PathUnescape(path.Base(address))
		doc.Title = text.Line(name)
	}
	doc.Refresh, doc.Private, doc.FetchedAt = "", true, time.Now().UTC().Truncate(time.Second)
	return doc, nil
}

func (c *Client) readFile(ctx context.Context, path string) (*extract.Document, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer f.Close()
	size := int64(-1)
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	doc, err := c.readLocal(ctx, f, size, fileURL(abs))
	if err != nil {
		return nil, fileError(path, err)
	}
	return doc, nil
}

// Path reads a file, or the documents in a folder and its subfolders, in the
// order of their names. A file that cannot be read yields a [*FileError], and
// the rest follow; if ctx ends, its error comes last. In a folder, hidden
// files, empty ones and those that are no documents are passed over in silence.
func (c *Client) Path(ctx context.Context, path string) iter.Seq2[*extract.Document, error] {
	return func(yield func(*extract.Document, error) bool) {
		path := filePath(path)
		info, err := os.Stat(path)
		switch {
		case err != nil:
			yield(nil, fileError(path, err))
		case info.IsDir():
			c.readFolder(ctx, path, yield)
		case info.Mode()&(fs.ModeDevice|fs.ModeSocket) != 0:
			yield(nil, fileError(path, errors.New("a device, not a file")))
		default:
			yield(c.readFile(ctx, path))
		}
	}
}

// readFolder reads a few files ahead of the caller, and no more.
func (c *Client) readFolder(ctx context.Context, root string, yield func(*extract.Document, error) bool) {
	type result struct {
		doc *extract.Document
		err error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	queue := make(chan chan result, min(2*runtime.GOMAXPROCS(0), 16))
	go func() {
		defer close(queue)
		for path, err := range walk(root) {
			done := make(chan result, 1)
			select {
			case queue <- done:
			case <-ctx.Done():
				return
			}
			go func() {
				var doc *extract.Document
				if err == nil {
					doc, err = c.readFile(ctx, path)
				}
				done <- result{doc, err}
			}()
		}
	}()
	found := false
	for done := range queue {
		r := <-done
		if ctx.Err() != nil {
			break
		}
		if beneathNotice(r.err) {
			continue
		}
		if found = true; !yield(r.doc, r.err) {
			return
		}
	}
	if ctx.Err() != nil {
		yield(nil, ctx.Err())
	} else if !found {
		yield(nil, fileError(root, errors.New("the folder holds no documents")))
	}
}

// beneathNotice reports whether err is about a file that nobody would miss.
func beneathNotice(err error) bool {
	file, ok := errors.AsType[*FileError](err)
	if !ok {
		return false
	}
	document := slices.Contains([]string{".pdf", ".docx", ".doc", ".odt", ".rtf", ".epub", ".pptx", ".xlsx", ".html", ".htm"}, strings.ToLower(filepath.Ext(file.Path)))
	return !document && (errors.Is(err, extract.ErrFormat) || errors.Is(err, extract.ErrNoText))
}

// walk yields the regular files under root that are not hidden.
func walk(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		// The separator lets root be a link itself.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			hidden := entry != nil && (strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$")) // Word's lock files
			switch {
			case err != nil:
			case hidden && filepath.Clean(path) != filepath.Clean(root):
				if entry.IsDir() {
					return fs.SkipDir
				}
				return nil
			case entry.Type()&fs.ModeSymlink != 0 && leadsOut(root, path):
				err = errors.New("a link that leads out of the folder; name it to have it read")
			case !entry.Type().IsRegular():
				return nil
			}
			if err != nil {
				err = fileError(path, err)
			}
			if !yield(path, err) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// leadsOut reports whether link points to a file or folder that the walk of
// root misses. It is false for a loop, a device and a broken link.
func leadsOut(root, link string) bool {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path)
		return path
	}
	holds := func(dir, path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
	root, target := resolve(root), resolve(link)
	info, err := os.Stat(target)
	return err == nil && (info.IsDir() || info.Mode().IsRegular()) && !holds(root, target) && !holds(target, root)
}
