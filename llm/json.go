package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/kaptinlin/jsonrepair"
)

// Limits on what is worth reading: a model's reply is far below each.
const (
	maxJSONBytes   = 1 << 20
	maxRepairBytes = 16 << 10 // in all, since the time of a repair grows with the square
	maxJSONDepth   = 100
	maxCandidates  = 20
)

// DecodeJSON stores in v the first JSON object or array of a model's reply that
// fits it. Prose and code fences around the JSON are passed over, and wrong
// quotes, stray commas and a cut-off end are repaired. On failure v is unchanged.
func DecodeJSON(text string, v any) error {
	target := reflect.TypeOf(v)
	if target == nil || target.Kind() != reflect.Pointer {
		return fmt.Errorf("decode a reply: %T is not a pointer", v)
	}
	if len(text) > maxJSONBytes {
		return errors.New("the reply is over 1 MB, too long to be read as JSON")
	}
	decode := func(s string) error {
		if err := json.Unmarshal([]byte(s), reflect.New(target.Elem()).Interface()); err != nil {
			return err
		}
		return json.Unmarshal([]byte(s), v)
	}
	if strings.TrimSpace(text) != "null" && decode(text) == nil {
		return nil
	}
	var failure error
	repairable := maxRepairBytes
	for range maxCandidates {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		length, depth := measure(text[start:])
		if depth > maxJSONDepth {
			return fmt.Errorf("the reply's JSON is nested more than %d deep", maxJSONDepth)
		}
		candidate := text[start : start+length]
		text = text[start+length:]
		err := decode(candidate)
		if err != nil && !isProse(candidate) {
			if repairable -= length; repairable < 0 {
				return fmt.Errorf("the reply's JSON is broken, and over 16 KB is too long to repair: %w", err)
			}
			if mended, repairErr := jsonrepair.Repair(candidate); repairErr == nil {
				err = decode(mended)
			}
		}
		if err == nil {
			return nil
		}
		failure = cmp.Or(failure, err)
	}
	if failure == nil {
		return errors.New("the reply holds no JSON")
	}
	return fmt.Errorf("the reply is not the JSON asked for: %w", failure)
}

// isProse reports whether brackets hold only words, as in "[see below]" or
// "{topic}", which a repair would turn into a value that nobody meant.
func isProse(s string) bool { return !strings.ContainsAny(s, `"'“:,`) }

// measure returns the length and depth of the bracketed value that s starts
// with. One that never closes ends at a code fence, or with s.
func measure(s string) (length, deepest int) {
	var quote, previous byte
	depth := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"', c == '\'' && strings.IndexByte("{[,:", previous) >= 0:
			quote = c
		case c == '{', c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}', c == ']':
			if depth--; depth == 0 {
				return i + 1, deepest
			}
		case strings.HasPrefix(s[i:], "```"):
			return i, deepest
		}
		if c > ' ' {
			previous = c
		}
	}
	return len(s), deepest
}
