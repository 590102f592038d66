package cli

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/forage/forage/internal/config"
)

const repository = "../.."

var (
	fenced       = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	shellWord    = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s"']+`)
	relativeLink = regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`)
)

// manual returns the text of each page of the docs, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(repository + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, repository+"/README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	return pages
}

// samples calls check with each code block of a kind in the docs.
func samples(t *testing.T, kind string, check func(page, code string)) {
	found := 0
	for page, content := range manual(t) {
		for _, block := range fenced.FindAllStringSubmatch(content, -1) {
			if block[1] == kind {
				found++
				check(filepath.Base(page), block[2])
			}
		}
	}
	if found == 0 {
		t.Errorf("the docs have no %s blocks", kind)
	}
}

// A page's sh blocks run in turn, against a stand-in web and model.
func TestDocsCommandsRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the samples are for a POSIX shell")
	}
	scripts := map[string]string{}
	samples(t, "sh", func(page, code string) { scripts[page] += code })
	setting, err := os.ReadFile("testdata/docs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for page, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, page+".txtar"), slices.Concat(setting, []byte("-- sample.sh --\n"+script)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: scriptCommands, Setup: func(env *testscript.Env) error {
		if err := os.CopyFS(filepath.Join(env.WorkDir, "docs"), os.DirFS(repository+"/docs")); err != nil {
			return err
		}
		return isolate(env)
	}})
}

// Console blocks need the internet, a download or a person, so only their commands and flags are checked.
func TestDocsConsoleCommandsParse(t *testing.T) {
	samples(t, "console", func(page, code string) {
		for line := range strings.Lines(code) {
			words := shellWord.FindAllString(line, -1)
			start := slices.Index(words, "forage")
			if !strings.HasPrefix(line, "$ ") || start < 0 || start > 1 && words[start-1] != "|" && !strings.Contains(words[start-1], "=") {
				continue
			}
			words = words[start+1:]
			if end := slices.IndexFunc(words, func(w string) bool { return strings.Contains("#|&>", w) }); end >= 0 {
				words = words[:end]
			}
			cmd, args, err := (&cli{app: config.New(os.Getenv)}).root().Find(words)
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: %s: %v", page, line, err)
			}
		}
	})
}

func TestDocsGoSamplesAreCompiledCode(t *testing.T) {
	var sources []string
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") {
			content, _ := os.ReadFile(path)
			sources = append(sources, strings.Join(strings.Fields(string(content)), " "))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	samples(t, "go", func(page, code string) {
		excerpt := strings.Join(strings.Fields(code), " ")
		if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, excerpt) }) {
			t.Errorf("%s: no Go file holds:\n%s", page, code)
		}
	})
}

func TestDocsSettingsAndJSONAreValid(t *testing.T) {
	samples(t, "toml", func(page, code string) {
		app := config.New(os.Getenv)
		app.Paths.Config = t.TempDir()
		err := os.WriteFile(app.Paths.File(), []byte(code), 0o600)
		if err == nil && !strings.Contains(code, "[mcp_servers") { // that one is a client's file
			err = app.Load()
		}
		if err != nil {
			t.Errorf("%s: %v", page, err)
		}
	})
	samples(t, "json", func(page, code string) {
		for decoder := json.NewDecoder(strings.NewReader(code)); decoder.More(); {
			if err := decoder.Decode(new(any)); err != nil {
				t.Errorf("%s: %v in:\n%s", page, err, code)
				return
			}
		}
	})
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for page, content := range manual(t) {
		for _, link := range relativeLink.FindAllStringSubmatch(fenced.ReplaceAllString(content, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}
