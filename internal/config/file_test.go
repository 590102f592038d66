package config

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func loadFile(t *testing.T, content string, env map[string]string) (*App, error) {
	t.Helper()
	home := t.TempDir()
	app := New(func(name string) string {
		if name == "FORAGE_HOME" {
			return home
		}
		return env[name]
	})
	if err := os.WriteFile(app.Paths.File(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return app, app.Load()
}

func TestFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":          unicode.UTF8,
		"UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"Windows-1252":   charmap.Windows1252,
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			content, _ := saved.NewEncoder().String("# Réglages" + end + `model = 'C:\Modèles\a.gguf'` + end)
			app, err := loadFile(t, content, nil)
			if model, _, _ := app.ModelIDs(); err != nil || model != `C:\Modèles\a.gguf` {
				t.Errorf("%s, %q: got %q, %v", name, end, model, err)
			}
		}
	}
}

func TestFlagBeatsEnvironmentBeatsFile(t *testing.T) {
	app, err := loadFile(t, "model = 'file'\nfast_model = 'file'\nembed_model = 'file'", map[string]string{"FORAGE_MODEL": "env", "FORAGE_FAST_MODEL": "env"})
	app.Flags.Model = "flag"
	if a, b, c := app.ModelIDs(); err != nil || a != "flag" || b != "env" || c != "file" {
		t.Errorf("got %q, %q, %q, %v", a, b, c, err)
	}
}

func TestBadFileIsNamedWithoutItsKeys(t *testing.T) {
	for content, want := range map[string]string{
		"[providers.brave]\nkey = 'sesame'\nspeed = 3":   `line 3: there is no setting "providers.brave.speed"`,
		"[providers.brave]\nkey = 'sesame'\nurl = plain": "line 3",
		"[fetch]\ntimeout = 'soon'":                      `"15s"`,
	} {
		if _, err := loadFile(t, content, nil); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
