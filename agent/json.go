package agent

import (
	"encoding/json"
	"strings"

	"github.com/forage/forage/internal/text/plainjson"
	"github.com/forage/forage/llm"
)

// scan visits the bytes of s that are outside quotes, with the depth of
// brackets after each.
func scan(s string, visit func(i, depth int) bool) {
	var quote, last byte = 0, '('
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote, last = 0, c
			}
		case c == '"', c == '\'' && strings.IndexByte("{[(,:=", last) >= 0:
			quote = c
		case c > ' ':
			last = c
			if strings.IndexByte("{[(", c) >= 0 {
				depth++
			} else if strings.IndexByte("}])", c) >= 0 {
				depth--
			}
			if !visit(i, depth) {
				return
			}
		}
	}
}

// balanced returns the length of the bracketed text that s opens with. Text
// that is never closed ends at a closing tag, or with s.
func balanced(s string) (n int, closed bool) {
	n = len(s)
	scan(s, func(i, depth int) bool {
		if closed = depth == 0; closed {
			n = i + 1
		} else if strings.HasPrefix(s[i:], "</") || strings.HasPrefix(s[i:], "```") {
			n = i
			return false
		}
		return !closed
	})
	return n, closed
}

// decode reads JSON, mending an object or a list if it must. Other text stays
// a string. Numbers keep their digits.
func decode(s string) any {
	s = strings.TrimSpace(s)
	raw := json.RawMessage(s)
	if !json.Valid(raw) {
		if raw = nil; s == "" || s[0] != '{' && s[0] != '[' || llm.DecodeJSON(s, &raw) != nil {
			return s
		}
	}
	var v any
	decoder := json.NewDecoder(strings.NewReader(string(raw)))
	decoder.UseNumber()
	_ = decoder.Decode(&v) // raw is valid
	return v
}

func first(object map[string]any, keys ...string) any {
	for _, key := range keys {
		if v := object[key]; v != nil {
			return v
		}
	}
	return nil
}

// str returns a string as it is, nil as nothing, and anything else as JSON.
func str(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	return compact(v)
}

// compact returns v as JSON that is fit for a prompt.
func compact(v any) string {
	data, err := plainjson.Marshal(v)
	if err != nil {
		return `""`
	}
	return string(data)
}
