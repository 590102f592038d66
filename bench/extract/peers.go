package main

import (
	"bytes"
	_ "embed" // for the script
	"encoding/json"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/markusmobius/go-trafilatura"
	"golang.org/x/net/html"
)

// The peers are given a tree parsed from UTF-8, so that they spend no time on
// guessing the charset, and are asked for plain text alone.

func goReadability(source []byte, address string) string {
	tree, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return ""
	}
	base, _ := url.Parse(address)
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(tree, base)
	var text strings.Builder
	if err != nil || article.RenderText(&text) != nil {
		return ""
	}
	return text.String()
}

func goTrafilatura(source []byte, address string) string {
	tree, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return ""
	}
	base, _ := url.Parse(address)
	result, err := trafilatura.ExtractDocument(tree, trafilatura.Options{
		OriginalURL: base, EnableFallback: true, ExcludeComments: true, HtmlDateMode: trafilatura.Disabled,
	})
	if err != nil {
		return ""
	}
	return result.ContentText
}

//go:embed peers.py
var peersScript string

func pythonPeers(pages []*page, python string) (readings []reading, err error) {
	input, err := json.Marshal(pages)
	if err != nil {
		return nil, err
	}
	err = runPython(python, []string{"-c", peersScript}, input, &readings)
	return readings, err
}
