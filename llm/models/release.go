package models

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/forage/forage/llm/internal/download"
	"github.com/forage/forage/llm/internal/wire"
)

// LlamaServer returns the path of the llama-server that would run a model, or ""
// if one would have to be downloaded.
func (c *Catalog) LlamaServer() string {
	if c.opts.LlamaServer != "" {
		return c.opts.LlamaServer
	}
	if program, err := exec.LookPath("llama-server"); err == nil {
		return program
	}
	if c.opts.Dir == "" {
		return ""
	}
	return findServer(c.releaseDir())
}

// releaseDir has a character that no model's folder has.
func (c *Catalog) releaseDir() string {
	return filepath.Join(c.opts.Dir, "llama.cpp="+table().LlamaCpp)
}

func findServer(dir string) (program string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.TrimSuffix(entry.Name(), ".exe") == "llama-server" {
			program = path
		}
		return nil
	})
	return program
}

// installServer returns llama-server, downloading the pinned release if there is none.
func (c *Catalog) installServer(ctx context.Context) (string, error) {
	if program := c.LlamaServer(); program != "" {
		return program, nil
	}
	if c.opts.Dir == "" {
		return "", errNoDir
	}
	err := c.installRelease(ctx)
	if program := c.LlamaServer(); program != "" { // perhaps by another process, which is as good
		return program, nil
	}
	return "", fmt.Errorf("llama-server is not on PATH (installing llama.cpp puts it there), and could not be downloaded: %w", err)
}

func (c *Catalog) installRelease(ctx context.Context) error {
	archive, err := c.releaseFile(ctx)
	if err != nil {
		return err
	}
	work := c.releaseDir() + ".download"
	if err := archive.Into(ctx, work); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	unpacked, err := os.MkdirTemp(work, "")
	if err != nil {
		return err
	}
	if err := unpack(filepath.Join(work, archive.Name), unpacked); err != nil {
		return fmt.Errorf("unpack %s: %w", archive.Name, err)
	}
	if findServer(unpacked) == "" {
		return fmt.Errorf("%s holds no llama-server", archive.Name)
	}
	return os.Rename(unpacked, c.releaseDir())
}

func (c *Catalog) releaseFile(ctx context.Context) (download.File, error) {
	tag := table().LlamaCpp
	var release struct {
		Assets []struct {
			Name, Digest string
			Size         int64
			URL          string `json:"browser_download_url"`
		}
	}
	if err := publisher(c.opts.ReleasesURL, "", "FORAGE_RELEASES_URL").JSON(ctx, wire.Call{Path: "/tags/" + tag}, &release); err != nil {
		return download.File{}, err
	}
	for _, build := range builds(runtime.GOOS, runtime.GOARCH, c.Machine().GPU && hasVulkan()) {
		for _, a := range release.Assets {
			if a.Name == "llama-"+tag+"-bin-"+build {
				return download.File{Name: a.Name, URL: a.URL, Size: a.Size, SHA256: strings.TrimPrefix(a.Digest, "sha256:")}, nil
			}
		}
	}
	return download.File{}, fmt.Errorf("llama.cpp %s has no build for %s/%s", tag, runtime.GOOS, runtime.GOARCH)
}

// builds lists the endings of the archives that suit a system, best first.
// Vulkan serves every maker's GPU, and needs no other download.
func builds(system, arch string, vulkan bool) []string {
	arch = strings.Replace(arch, "amd64", "x64", 1)
	var list []string
	switch system {
	case "darwin":
		return []string{"macos-" + arch + ".tar.gz"}
	case "linux":
		list = []string{"ubuntu-vulkan-" + arch + ".tar.gz", "ubuntu-" + arch + ".tar.gz"}
	case "windows":
		list = []string{"win-vulkan-" + arch + ".zip", "win-cpu-" + arch + ".zip"}
	default:
		return nil
	}
	if !vulkan {
		return list[1:]
	}
	return list
}

// unpack writes nothing outside dir, whatever names the archive holds.
func unpack(archive, dir string) error {
	if strings.HasSuffix(archive, ".zip") {
		files, err := zip.OpenReader(archive)
		if err != nil {
			return err
		}
		defer files.Close()
		return os.CopyFS(dir, files)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = unpackEntry(root, header, entries)
		}
		if err != nil {
			return err
		}
	}
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(header.Name), 0o700); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeSymlink: // libllama.so to libllama.so.0
		return root.Symlink(header.Linkname, header.Name)
	case tar.TypeLink:
		return root.Link(header.Linkname, header.Name)
	case tar.TypeReg:
		file, err := root.OpenFile(header.Name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o700)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	return nil
}
