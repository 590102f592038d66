package extract

import (
	"strings"

	"github.com/forage/forage/internal/text"
)

// Plain reads plain text, in which blank lines part the paragraphs.
func Plain(content, url string) *Document {
	content = strings.TrimSpace(text.Clean(content))
	doc := &Document{URL: url, Markdown: content}
	for paragraph := range strings.SplitSeq(content, "\n\n") {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			doc.Blocks = append(doc.Blocks, Block{Text: paragraph})
		}
	}
	return doc
}
