package extract

import (
	"strings"
	"unicode"

	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/markdown"
	"github.com/forage/forage/internal/text/reflow"
)

// Plain reads plain text. Blank lines part its paragraphs, and lines that were
// wrapped at a margin are joined; lists, logs and code keep their lines.
func Plain(content, url string) *Document {
	doc := &Document{URL: url}
	var md strings.Builder
	var lines []string
	for line := range strings.Lines(text.Clean(content) + "\n\n") {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			lines = unwrap(lines)
			doc.Blocks = appendPlain(doc.Blocks, lines)
			md.WriteString(strings.Join(lines, "\n"))
			md.WriteString("\n\n")
			lines = lines[:0]
		}
	}
	doc.Markdown = strings.TrimSpace(md.String())
	if len(doc.Blocks) > 0 && doc.Blocks[0].Kind == Heading {
		doc.Title = metaLine(doc.Blocks[0].Text)
	}
	return doc
}

// unwrap joins the lines of a paragraph that a margin broke.
func unwrap(lines []string) []string {
	const narrowest, widest = 30, 140 // margins that people wrap at
	margin := 0
	for _, line := range lines {
		if n := columns(line); n <= widest {
			margin = max(margin, n)
		}
	}
	if len(lines) == 1 || margin < narrowest || !isProse(lines) {
		return lines
	}
	var joined []string
	var b strings.Builder
	for i, line := range lines {
		b.WriteString(line)
		if i+1 < len(lines) {
			next := strings.TrimSpace(lines[i+1])
			word, _, _ := strings.Cut(next, " ")
			_, item := reflow.Item(next)
			full := columns(line)+1+columns(word) > margin*9/10 && columns(line) > margin/2
			runsOn := reflow.Lower(next) && !reflow.Ended(line) && columns(line) > margin/2
			if !item && !isUnderline(next) && !isUnderline(line) && !isField(next) && columns(line) <= widest && (full || runsOn) {
				b.WriteString(reflow.Glue(line, next))
				lines[i+1] = next
				continue
			}
		}
		joined = append(joined, b.String())
		b.Reset()
	}
	return joined
}

// columns returns about how wide s is in a fixed font.
func columns(s string) (n int) {
	for _, r := range s {
		if n++; r >= 0x2e80 {
			n++
		}
	}
	return n
}

// isProse tells sentences from code, logs and columns of data.
func isProse(lines []string) bool {
	all, words, codeLike, stamped, sentences := 0, 0, 0, 0, false
	for _, line := range lines {
		if line = strings.TrimSpace(line); isUnderline(line) {
			continue
		}
		if strings.ContainsAny(line, "\t{}=|") || strings.Contains(line, "   ") || strings.Count(line, ",") > strings.Count(line, " ")+1 {
			codeLike++
		}
		if start, _, _ := strings.Cut(line, " "); len(start) >= 8 && strings.Trim(start, "0123456789-:./TZ[]") == "" {
			stamped++
		}
		sentences = sentences || reflow.Ended(line) || strings.Contains(line, ". ") || strings.Contains(line, ", ") || strings.Contains(line, "。")
		for _, r := range line {
			if all++; r == ' ' || r > unicode.MaxASCII || unicode.IsLetter(r) {
				words++
			}
		}
	}
	return sentences && words*10 >= all*7 && codeLike*2 < len(lines) && stamped*2 <= len(lines)
}

func isUnderline(line string) bool {
	return len(line) >= 3 && strings.Contains("=-~*", line[:1]) && strings.Trim(line, line[:1]) == ""
}

// isField reports whether line starts like "Subject: …".
func isField(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return strings.HasSuffix(word, ":") && !reflow.Lower(word)
}

// appendPlain adds the blocks of a paragraph: its headings, its items, and the runs of lines between them.
func appendPlain(blocks []Block, lines []string) []Block {
	start, lead := 0, ""
	flush := func(end int) {
		if run := lines[start:end]; len(run) > 0 {
			block := Block{Text: strings.TrimSpace(strings.Join(run, "\n"))}
			if len(run) > 2 && !isProse(run) {
				block.Kind = Code
			}
			blocks = append(blocks, block)
		}
		start = end + 1
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		item, isItem := reflow.Item(line)
		switch {
		case isUnderline(line):
			flush(i)
		case i+1 < len(lines) && isUnderline(lines[i+1]) && len(line) <= 120 && !reflow.Ended(line):
			flush(i)
			blocks = append(blocks, Block{Kind: Heading, Text: line, Level: 2 - strings.Count(lines[i+1][:1], "=")})
		case isItem:
			flush(i)
			if n := len(blocks); n > 0 && blocks[n-1].Kind == Item {
				lead = blocks[n-1].Context
			} else if lead = ""; n > 0 && strings.HasSuffix(blocks[n-1].Text, ":") && len(blocks[n-1].Text) <= 300 {
				lead = blocks[n-1].Text
			}
			blocks = append(blocks, Block{Kind: Item, Text: item, Level: 1, Context: lead})
		}
	}
	flush(len(lines))
	return blocks
}

// FromBlocks returns a document of blocks, with its Markdown. It is for the
// readers of other formats, whose text must be free of control characters.
func FromBlocks(blocks []Block, url string) *Document {
	var md []byte
	for i, b := range blocks {
		if i > 0 {
			if md = append(md, '\n'); b.Kind != Item || blocks[i-1].Kind != Item {
				md = append(md, '\n')
			}
		}
		switch b.Kind {
		case Code:
			md = append(md, markdown.CodeBlock(b.Text, "")...)
			continue
		case Heading:
			md = append(append(md, "######"[:min(max(b.Level, 1), 6)]...), ' ')
		case Item:
			if _, numbered := reflow.Item(b.Text); !numbered {
				md = append(md, "- "...)
			}
		}
		md = appendEscaped(md, b.Text, b.Kind != Item && b.Kind != Heading)
	}
	return &Document{URL: url, Blocks: blocks, Markdown: string(md)}
}
