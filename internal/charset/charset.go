// Package charset turns the bytes of a page or file into UTF-8.
package charset

import (
	"bytes"
	"mime"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8 with no byte-order mark. The encoding is the one
// that a byte-order mark, contentType (which may be empty) or the content
// itself declares, in that order, and else the one that its start suggests.
func Decode(body []byte, contentType string) []byte {
	_, params, _ := mime.ParseMediaType(contentType)
	if declared, _ := charset.Lookup(params["charset"]); declared == nil {
		contentType = mimetype.Detect(body).String()
	}
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	decoded, _ := encoding.NewDecoder().Bytes(body) // what cannot be decoded is replaced, and is no error
	return bytes.TrimPrefix(decoded, []byte("\ufeff"))
}
