// Package charset turns the bytes of a page or file into UTF-8.
package charset

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8 with no byte-order mark. The encoding is the one
// that a byte-order mark, contentType (which may be empty) or the content
// itself declares, in that order, and else the one that its first letters beyond
// ASCII suggest. What is valid UTF-8 is taken for that, whatever its content says.
func Decode(body []byte, contentType string) []byte {
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	if !certain && name != "iso-2022-jp" && utf8.Valid(body) { // a <meta charset> may be only quoted, or outlive a conversion
		return body
	}
	if !certain && name == "windows-1252" { // the browsers' answer to anything unlabelled, UTF-8 included
		telling := sample(body)
		encoding, _, _ = charset.DetermineEncoding(telling, mimetype.Detect(telling).String())
	}
	decoded, _ := encoding.NewDecoder().Bytes(body) // what cannot be decoded is replaced, and is no error
	return bytes.TrimPrefix(decoded, []byte("\ufeff"))
}

// sample returns what tells of body's encoding within the kilobyte that the
// libraries look at: its first line or so, and its first letters beyond ASCII.
// They pass over a last letter, which may have been cut, so a line end follows.
func sample(body []byte) []byte {
	first := max(0, slices.IndexFunc(body, func(c byte) bool { return c >= utf8.RuneSelf }))
	return slices.Concat(body[:min(first, 256)], body[first:min(len(body), first+1024)], []byte("\n"))
}
