// Package charset turns the bytes of a page or file into UTF-8.
package charset

import (
	"bytes"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8 with no byte-order mark. The encoding is the one
// that a byte-order mark, contentType (which may be empty) or the content
// itself declares, in that order, and else the one that its start suggests.
func Decode(body []byte, contentType string) []byte {
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	if !certain && name == "windows-1252" { // the browsers' answer to anything unlabelled, UTF-8 included
		encoding, _, _ = charset.DetermineEncoding(body, mimetype.Detect(body).String())
	}
	decoded, _ := encoding.NewDecoder().Bytes(body) // what cannot be decoded is replaced, and is no error
	return bytes.TrimPrefix(decoded, []byte("\ufeff"))
}
