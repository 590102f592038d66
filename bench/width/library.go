package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/forage/forage"
	"github.com/forage/forage/export"
	"github.com/forage/forage/fetch/pdf"
	"github.com/forage/forage/llm/models"
	"github.com/forage/forage/store"
	"github.com/forage/forage/tool"
)

// order asks the library's process for a job.
type order struct {
	Job   string
	Input input
}

// library is forage as a program would set it up: with memory and PDFs, and no cache of pages.
type library struct {
	*forage.Forage
	ctx     context.Context
	memory  *store.Store
	catalog *models.Catalog
	tools   []tool.Tool
}

func serveLibrary(ctx context.Context) (err error) {
	l, home := library{ctx: ctx}, os.Getenv("FORAGE_HOME")
	if l.memory, err = openMemory(ctx, filepath.Join(home, "data")); err != nil {
		return err
	}
	defer l.memory.Close()
	o := forage.FromEnv()
	l.catalog = models.New(o.Models)
	o.Memory, o.Catalog, o.Fetch.AllowHosts = l.memory, l.catalog, []string{loopback}
	o.Fetch.PDF = pdf.New(pdf.Options{CacheDir: filepath.Join(home, "cache")})
	if l.Forage, err = forage.New(o); err != nil {
		return err
	}
	if l.tools, err = l.Tools(forage.ToolOptions{HTTPRequest: true}); err != nil {
		return err
	}
	all := jobs()
	for orders := json.NewDecoder(os.Stdin); orders.More(); {
		var next order
		if err := orders.Decode(&next); err != nil {
			return err
		}
		result, err := all[slices.IndexFunc(all, func(j job) bool { return j.name == next.Job })].library(l, next.Input)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(fmt.Sprintf("%T", result)); err != nil {
			return err
		}
	}
	return nil
}

func openMemory(ctx context.Context, folder string) (*store.Store, error) {
	return store.Open(ctx, store.Options{Path: filepath.Join(folder, "forage.db"), Reports: filepath.Join(folder, "reports")})
}

func (l library) call(name string, arguments object) (tool.Result, error) {
	encoded, _ := json.Marshal(arguments) // they are strings and numbers
	return l.tools[slices.IndexFunc(l.tools, func(t tool.Tool) bool { return t.Name == name })].Run(l.ctx, encoded)
}

func (l library) export(id, format string) ([]byte, error) {
	report, err := l.memory.Report(l.ctx, "", id)
	if err == nil && format == "zip" {
		report.Documents, err = l.memory.Sources(l.ctx, "", id)
	}
	var file bytes.Buffer
	if err == nil {
		err = export.Write(&file, format, report)
	}
	return file.Bytes(), err
}
