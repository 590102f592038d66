package cite

import (
	"slices"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/internal/text/markdown"
)

const cellBreak = " | "

// shape knows which lines of a document are code, list items and table rows.
// Its keys have no white space around them.
type shape struct {
	kinds   map[string]extract.BlockKind
	headers map[string]bool
}

func shapeOf(doc *extract.Document) *shape {
	s := &shape{kinds: map[string]extract.BlockKind{}, headers: map[string]bool{}}
	for _, block := range doc.Blocks {
		if block.Kind == extract.Code || block.Kind == extract.Item || block.Kind == extract.Row {
			for line := range strings.SplitSeq(block.Text, "\n") {
				s.kinds[strings.TrimSpace(line)] = block.Kind
			}
		}
		if header := strings.TrimSpace(block.Context); block.Kind == extract.Row && header != "" {
			s.kinds[header], s.headers[header] = extract.Row, true
		}
	}
	return s
}

func (s *shape) kind(line string) extract.BlockKind { return s.kinds[strings.TrimSpace(line)] }

func (s *shape) isHeader(line string) bool { return s.headers[strings.TrimSpace(line)] }

// table returns the header and rows with which lines open, if they do.
func (s *shape) table(lines []string) []string {
	n := 1
	for n < len(lines) && s.kind(lines[n]) == extract.Row && !s.isHeader(lines[n]) {
		n++
	}
	if n == 1 || !s.isHeader(lines[0]) {
		return nil
	}
	return lines[:n]
}

// markdown returns words with the code, lists and tables that they have in the
// document. A citation belongs before tail, which closes a table's last cell.
func (s *shape) markdown(words string) (md, tail string) {
	lines := slices.DeleteFunc(strings.Split(text.Clean(words), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for last := extract.Code; len(lines) > 0; {
		kind, n, part := s.kind(lines[0]), 1, Escape(lines[0])
		switch table := s.table(lines); {
		case table != nil:
			n, part = len(table), tableMarkdown(table)
		case kind == extract.Code:
			for n < len(lines) && s.kind(lines[n]) == extract.Code {
				n++
			}
			part = markdown.CodeBlock(strings.Join(lines[:n], "\n"), "") + "\n"
		case kind == extract.Item && (md != "" || len(lines) > 1):
			part = "- " + part
		default:
			kind = extract.Paragraph // as is a row with no header
		}
		switch {
		case last == extract.Code:
		case last == extract.Row || kind == extract.Row || kind == extract.Paragraph && last == extract.Item:
			md += tail + "\n\n"
		case kind == extract.Paragraph:
			md += "  \n"
		default:
			md += "\n"
		}
		if md, tail, last, lines = md+part, "", kind, lines[n:]; kind == extract.Row {
			tail = " |"
		}
	}
	return md, tail
}

// tableMarkdown returns a header and its rows as a table whose last cell is left open.
func tableMarkdown(lines []string) string {
	rows, columns := make([][]string, len(lines)), 0
	for r, line := range lines {
		rows[r] = strings.Split(" "+strings.TrimSpace(line), cellBreak) // the first cell may be empty
		columns = max(columns, len(rows[r]))
	}
	var out []string
	for _, row := range rows {
		cells := make([]string, columns)
		for c, cell := range row {
			cells[c] = strings.ReplaceAll(escapeInline(text.Line(cell)), "|", `\|`)
		}
		out = append(out, "| "+strings.Join(cells, cellBreak))
	}
	return strings.Join(slices.Insert(out, 1, "| ---"+strings.Repeat(" | ---", columns-1)), " |\n")
}
