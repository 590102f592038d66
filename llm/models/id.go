package models

import (
	"fmt"
	"strings"

	"github.com/forage/forage/internal/text"
)

// None is the id that asks for no model.
const None = "none"

type kind int

const (
	short    kind = iota // qwen3:8b
	inOllama             // ollama/NAME
	inOpenAI             // openai/NAME
	onHub                // hf/ORG/REPO[:QUANT]
	onDisk               // a path that ends in .gguf
)

// id is a model's id, taken apart.
type id struct {
	kind  kind
	whole string
	name  string // without the prefix
}

// A name goes into URLs and names a folder, so it is kept to what registries allow.
var validName = text.Pattern(`^\w[\w.-]*(:\d+)?(/\w[\w.-]*){0,2}(:\w[\w.-]*)?$`)

func parseID(s string) (id, error) {
	s = strings.TrimSpace(s)
	prefix, name, _ := strings.Cut(s, "/")
	parsed, valid := id{whole: s, name: name}, validName().MatchString(name)
	switch {
	case prefix == "openai":
		parsed.kind, valid = inOpenAI, name != "" && name == text.Line(name)
	case prefix == "ollama":
		parsed.kind = inOllama
	case prefix == "hf":
		repo, _, _ := strings.Cut(name, ":")
		parsed.kind, valid = onHub, valid && strings.Count(repo, "/") == 1
	case strings.HasSuffix(strings.ToLower(s), ".gguf") && !strings.Contains(s, "://"):
		return id{onDisk, s, s}, nil
	default:
		parsed.name, valid = s, validName().MatchString(s) && !strings.EqualFold(s, None)
	}
	if !valid || len(s) > 200 {
		return id{}, fmt.Errorf("%q is not a model's id; write it like qwen3:8b, ollama/NAME, openai/NAME, hf/ORG/REPO[:QUANT] or a path that ends in .gguf", text.Shorten(s, 80))
	}
	return parsed, nil
}
