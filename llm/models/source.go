package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/internal/download"
	"github.com/forage/forage/llm/internal/wire"
)

// resolve asks a model's publisher for its files.
func (c *Catalog) resolve(ctx context.Context, id id) ([]download.File, error) {
	if id.kind == onHub {
		return c.hubFiles(ctx, id.name)
	}
	if known, ok := lookUp(id.name); ok {
		return c.hubFiles(ctx, strings.TrimPrefix(known.Source, "hf/"))
	}
	if host, name, _ := strings.Cut(id.name, "/"); host == "hf.co" || host == "huggingface.co" {
		return c.hubFiles(ctx, strings.TrimSuffix(name, ":latest"))
	}
	return c.registryFiles(ctx, id.name)
}

// publisher returns a client for a site that lists files.
func publisher(base, key, variable string) *wire.Client {
	return &wire.Client{Base: base, Key: key, Silence: time.Minute, Cure: "check the network, or set " + variable + " to a mirror"}
}

// hubFile is an entry of a Hugging Face repository's tree.
type hubFile struct {
	Path string
	LFS  struct {
		OID  string
		Size int64
	}
}

func (c *Catalog) hubFiles(ctx context.Context, name string) ([]download.File, error) {
	repo, quant, _ := strings.Cut(name, ":")
	tree, err := c.hubTree(ctx, repo)
	if err != nil {
		return nil, err
	}
	chosen, err := chooseQuant(tree, quant)
	if err != nil {
		return nil, fmt.Errorf("%w: %s %w", llm.ErrNotFound, repo, err)
	}
	var files []download.File
	for _, f := range chosen {
		files = append(files, c.hubDownload(repo, f))
	}
	return files, nil
}

func (c *Catalog) hubTree(ctx context.Context, repo string) (tree []hubFile, err error) {
	err = publisher(c.opts.HubURL, c.opts.HubToken, "HF_ENDPOINT").JSON(ctx, wire.Call{Path: "/api/models/" + repo + "/tree/main?recursive=true"}, &tree)
	switch wire.Status(err) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return nil, fmt.Errorf("%w: Hugging Face has no repository %s that is open to you; check the name, and for a gated or private one set HF_TOKEN", llm.ErrNotFound, repo)
	}
	return tree, err
}

func (c *Catalog) hubDownload(repo string, f hubFile) download.File {
	address := c.opts.HubURL + "/" + repo + "/resolve/main/" + (&url.URL{Path: f.Path}).EscapedPath()
	return download.File{Name: path.Base(f.Path), URL: address, Size: f.LFS.Size, SHA256: f.LFS.OID, Token: c.opts.HubToken}
}

// chooseQuant returns the file of one quantisation, or its parts in order.
func chooseQuant(tree []hubFile, quant string) ([]hubFile, error) {
	ending := regexp.MustCompile(`(?i)(-\d{5}-of-\d{5})?\.gguf$`)
	variants := map[string][]hubFile{}
	var names []string
	slices.SortFunc(tree, func(a, b hubFile) int { return cmp.Compare(a.Path, b.Path) })
	for _, f := range tree {
		if name := ending.ReplaceAllString(f.Path, ""); name != f.Path && !wire.ContainsAny(name, "mmproj", "imatrix") {
			if variants[name] == nil {
				names = append(names, name)
			}
			variants[name] = append(variants[name], f)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("has no GGUF file; choose a repository that has, whose name mostly ends in -GGUF")
	}
	// Of Q4_K_M and UD-Q4_K_M, the plain one is meant.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	wanted := []string{strings.TrimSuffix(quant, ".gguf")}
	if quant == "" {
		if len(names) == 1 {
			return variants[names[0]], nil
		}
		wanted = []string{"Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q8_0", "F16"}
	}
	for _, quant := range wanted {
		word := regexp.MustCompile(`(?i)(^|[-._/])` + regexp.QuoteMeta(quant) + `($|[-./])`)
		if i := slices.IndexFunc(names, word.MatchString); i >= 0 {
			return variants[names[i]], nil
		}
	}
	return nil, fmt.Errorf("has no %s file; after the colon, name one of %q", wanted[0], names[:min(len(names), 30)])
}

// registryFiles finds a model's weights in Ollama's registry, where they are a GGUF file.
func (c *Catalog) registryFiles(ctx context.Context, name string) ([]download.File, error) {
	repo, tag, _ := strings.Cut(name, ":")
	if !strings.Contains(repo, "/") {
		repo = "library/" + repo
	}
	var manifest struct {
		Layers []struct {
			MediaType, Digest string
			Size              int64
		}
	}
	call := wire.Call{Path: "/v2/" + repo + "/manifests/" + cmp.Or(tag, "latest"), Accept: "application/vnd.docker.distribution.manifest.v2+json"}
	err := publisher(c.opts.RegistryURL, "", "FORAGE_REGISTRY_URL").JSON(ctx, call, &manifest)
	if wire.Status(err) == http.StatusNotFound {
		return nil, fmt.Errorf("%w: Ollama's library has no %q; check the name at ollama.com/library, or try %s", llm.ErrNotFound, name, c.Suggest().ID)
	} else if err != nil {
		return nil, err
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType == "application/vnd.ollama.image.model" {
			return []download.File{{
				Name: path.Base(repo) + "-" + cmp.Or(tag, "latest") + ".gguf", Size: layer.Size,
				URL: c.opts.RegistryURL + "/v2/" + repo + "/blobs/" + layer.Digest, SHA256: strings.TrimPrefix(layer.Digest, "sha256:"),
			}}, nil
		}
	}
	return nil, fmt.Errorf("%s is in a form that only Ollama runs; name a GGUF repository as hf/ORG/REPO", name)
}
