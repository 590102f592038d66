// Package pdf reads the text of PDF files, with PDFium in a WebAssembly sandbox
// that can reach neither disk nor network.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

const (
	maxMemory = 512 << 20 // of the sandbox, for one file
	maxText   = 20 << 20
	maxPages  = 10_000
	maxTime   = time.Minute
)

// Options configures a [Reader].
type Options struct {
	// CacheDir keeps the compiled engine, which saves each later process some
	// seconds on its first PDF. "" means that it is not kept.
	CacheDir      string
	ReadOnlyCache bool // use the engine in CacheDir, but do not put one there
}

// Reader is a fetch.PDFReader. It starts its engine when it meets its first PDF.
type Reader struct {
	opts  Options
	once  sync.Once
	ready chan struct{} // closed once pool and err are set
	pool  pdfium.Pool
	err   error
}

// New returns a reader.
func New(o Options) *Reader {
	return &Reader{opts: o, ready: make(chan struct{})}
}

func (r *Reader) start() {
	defer close(r.ready)
	engine := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory >> 16).
		WithCloseOnContextDone(true)
	config := webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal:      min(runtime.GOMAXPROCS(0), 3),
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard,
		Stderr:        io.Discard,
		RuntimeConfig: engine,
	}
	if dir := r.engineDir(); dir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			cached := config
			cached.RuntimeConfig = engine.WithCompilationCache(cache)
			if r.pool, r.err = webassembly.Init(cached); r.err == nil {
				return
			}
			if !r.opts.ReadOnlyCache {
				_ = os.RemoveAll(dir) // it is damaged
			}
		}
	}
	r.pool, r.err = webassembly.Init(config)
}

// engineDir returns the folder for this version's compiled engine, or "" if none may be used.
func (r *Reader) engineDir() string {
	if r.opts.CacheDir == "" {
		return ""
	}
	const prefix = "pdfium-engine"
	name := prefix
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if strings.HasSuffix(dep.Path, "/go-pdfium") || strings.HasSuffix(dep.Path, "/wazero") {
				name += "-" + dep.Version
			}
		}
	}
	dir := filepath.Join(r.opts.CacheDir, name)
	compiled := false
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		compiled = compiled || err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".tmp")
		return nil
	})
	if compiled {
		return dir
	}
	if r.opts.ReadOnlyCache {
		return ""
	}
	older, _ := os.ReadDir(r.opts.CacheDir)
	for _, entry := range older {
		if strings.HasPrefix(entry.Name(), prefix) && entry.Name() != name {
			_ = os.RemoveAll(filepath.Join(r.opts.CacheDir, entry.Name()))
		}
	}
	return dir
}

// Read returns the text of a PDF as paragraphs, each with its page number.
func (r *Reader) Read(ctx context.Context, content []byte, url string) (*extract.Document, error) {
	r.once.Do(func() { go r.start() })
	select {
	case <-r.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r.err != nil {
		return nil, fmt.Errorf("start the PDF engine: %w", r.err)
	}
	engine, err := r.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("start the PDF engine: %w", err))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("the PDF takes more than the limit of %s to read", maxTime))
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = engine.Kill() })
	defer func() {
		if spare() {
			_ = engine.Close()
		}
	}()
	doc, err := read(engine, content, url)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return nil, errors.New("the PDF is locked with a password; save a copy without one")
	}
	return doc, err
}

// damaged hides the engine's own account, which may be a stack trace.
type damaged struct{ error }

func (damaged) Error() string {
	return fmt.Sprintf("the PDF is damaged, or needs more than %d MB of memory", maxMemory>>20)
}
func (d damaged) Unwrap() error { return d.error }

func read(engine pdfium.Pdfium, content []byte, url string) (*extract.Document, error) {
	file, err := engine.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return nil, damaged{err}
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, damaged{err}
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("the PDF has %d pages, and the limit is %d", count.PageCount, maxPages)
	}
	pages, size := make([][]line, count.PageCount), 0
	for i := range pages {
		if pages[i], err = readLines(engine, requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}); err != nil {
			return nil, fmt.Errorf("%w (page %d)", damaged{err}, i+1)
		}
		for _, l := range pages[i] {
			size += len(l.text)
		}
		if size > maxText {
			return nil, fmt.Errorf("the PDF holds more than the limit of %d MB of text", maxText>>20)
		}
	}
	if !legible(pages) {
		return nil, fmt.Errorf("%w layer: the PDF is a scan, or its fonts hide their letters; run OCR on it first", extract.ErrNoText)
	}
	property := func(name string) string {
		if value, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: file.Document, Tag: name}); err == nil {
			return text.Shorten(text.Line(value.Value), 300)
		}
		return ""
	}
	doc := extract.FromBlocks(layOut(pages, property("Producer")), url)
	doc.Title, doc.Author = title(property("Title"), doc.Blocks), property("Author")
	return doc, nil
}

// title prefers the file's own, unless it is one that a program made up.
func title(given string, blocks []extract.Block) string {
	lower := strings.ToLower(given)
	fileName := len(filepath.Ext(given)) >= 4 && !strings.Contains(given, " ")
	if given != "" && !fileName && !strings.HasPrefix(lower, "untitled") && !strings.HasPrefix(lower, "microsoft word - ") && lower != "about:blank" {
		return given
	}
	var best *extract.Block
	for i := range min(len(blocks), 5) {
		if b := &blocks[i]; b.Kind == extract.Heading && b.Page == 1 && (best == nil || b.Level < best.Level) {
			best = b
		}
	}
	if best == nil {
		return ""
	}
	return best.Text
}
