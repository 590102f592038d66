package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/forage/forage/internal/charset"
	"github.com/forage/forage/internal/text"
)

// file is config.toml. Each part declares its own keys.
type file struct {
	searchFile
	fetchFile
	modelsFile
	memoryFile
	serverFile
}

// File returns the path of config.toml.
func (p Paths) File() string { return filepath.Join(p.Config, "config.toml") }

// Load reads config.toml, if there is one.
func (a *App) Load() error {
	path := a.Paths.File()
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("read the settings: %w", err)
	}
	err = toml.NewDecoder(strings.NewReader(text.Clean(string(charset.Decode(content, "text/plain"))))).DisallowUnknownFields().Decode(&a.file)

	// The library's longer messages quote the file, which may hold keys.
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s, line %d: there is no setting %q; docs/configuration.md lists them", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s, line %d: %w; put text in quotes, and a Windows path in single quotes", path, line, bad)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// duration is a setting such as "15s".
type duration time.Duration

func (d *duration) UnmarshalText(value []byte) error {
	parsed, err := time.ParseDuration(string(value))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a time such as \"15s\" or \"2m\"", value)
	}
	*d = duration(parsed)
	return nil
}
