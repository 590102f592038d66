// Package plainjson writes JSON for people and models to read: "<", ">" and "&"
// stay as they are, so it must not be put into HTML.
package plainjson

import (
	"bytes"
	"encoding/json"
	"io"
)

// Write writes v on one line, with a line end.
func Write(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// Marshal returns v on one line, with no line end.
func Marshal(v any) (json.RawMessage, error) {
	var b bytes.Buffer
	err := Write(&b, v)
	return bytes.TrimSpace(b.Bytes()), err
}
