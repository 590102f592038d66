package cli

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/forage/forage/cmd/forage/config"
	"github.com/forage/forage/research"
)

const repository = "../../.."

var (
	fenced        = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	relativeLink  = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)`)
	inlineCommand = regexp.MustCompile("`forage ([^`]+)`")
	benchmark     = regexp.MustCompile("go run \\./([a-z]+)([^`#\n]*)")
	lowerWord     = regexp.MustCompile(`^[a-z]+$`)
	plainWords    = strings.NewReplacer("[", "", "]", "", "$(go env GOROOT)", "GOROOT")
)

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// manual returns the text of each page of the docs, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(repository + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, repository+"/README.md") {
		pages[path] = readText(t, path)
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

// A command that the prose names, as `forage show ID`, must exist with its flags.
func TestDocsNameRealCommands(t *testing.T) {
	for page, content := range manual(t) {
		for _, span := range inlineCommand.FindAllStringSubmatch(content, -1) {
			words := strings.Fields(plainWords.Replace(span[1]))
			cmd, args, err := (&cli{app: config.New(os.Getenv)}).root().Find(words)
			if err == nil {
				cmd.InitDefaultVersionFlag()
				cmd.InitDefaultHelpFlag()
				err = cmd.ParseFlags(append(args, "1")) // the last flag may be named without its value
			}
			if err != nil || !cmd.HasParent() && lowerWord.MatchString(words[0]) && words[0] != "completion" { // which cobra adds later
				t.Errorf("%s: no such command as %s: %v", filepath.Base(page), span[0], err)
			}
		}
	}
}

// The benchmarks are not run (see notRun), but each that the docs name must exist with its flags and its subcommand.
func TestDocsNameRealBenchmarks(t *testing.T) {
	pages := manual(t)
	pages["bench/README.md"] = strings.ReplaceAll(readText(t, repository+"/bench/README.md"), "\\\n>", "")
	for page, content := range pages {
		for _, command := range benchmark.FindAllStringSubmatch(content, -1) {
			source := readText(t, filepath.Join(repository, "bench", command[1], "main.go"))
			words := strings.Fields(plainWords.Replace(command[2]))
			for i, word := range words {
				name, isFlag := strings.CutPrefix(word, "-")
				isValue := i > 0 && strings.HasPrefix(words[i-1], "-")
				if (isFlag || !isValue && lowerWord.MatchString(word)) && !strings.Contains(source, strconv.Quote(name)) {
					t.Errorf("%s: bench/%s takes no %s", filepath.Base(page), command[1], word)
				}
			}
		}
	}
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
		if err == nil {
			err = app.Load()
		}
		if err != nil {
			t.Errorf("%s: %v", page, err)
		}
	})
	// The samples of input are also used by their pages' scripts.
	outputs := map[string]any{"reports.md": new(research.Report), "memory.md": new([]research.Recollection)}
	samples(t, "json", func(page, code string) {
		decoder := json.NewDecoder(strings.NewReader(code))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(cmp.Or[any](outputs[page], new(any))); err != nil || decoder.More() {
			t.Errorf("%s: %v in:\n%s", page, err, code)
		}
	})
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	anchor := strings.NewReplacer(" ", "-", "'", "", ",", "", "`", "")
	for page, content := range manual(t) {
		for _, link := range relativeLink.FindAllStringSubmatch(fenced.ReplaceAllString(content, ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			} else if link[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readText(t, target), -1), func(h []string) bool {
				return anchor.Replace(strings.ToLower(h[1])) == link[2]
			}) {
				t.Errorf("%s: %s has no heading #%s", filepath.Base(page), target, link[2])
			}
		}
	}
}
