package cite

import (
	"slices"
	"strings"

	"github.com/forage/forage/cite/judge"
)

// cells cuts a table row at the bars that are not escaped or in code.
func cells(line string) []string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "|")
	var list []string
	start, code := 0, false
	for i := range len(line) {
		if line[i] == '`' {
			code = !code
		} else if line[i] == '|' && !code && (i == 0 || line[i-1] != '\\') {
			list, start = append(list, line[start:i]), i+1
		}
	}
	if start < len(line) {
		list = append(list, line[start:])
	}
	return list
}

// join reads the cells of a row as one phrase, whose Markdown lacks the last bar.
func (d *Draft) join(row []string, columns int) phrase {
	var all phrase
	var words []string
	for i := range max(len(row), columns) {
		var p phrase
		if i < len(row) {
			p = d.dossier.phrase(row[i], new(bool))
		}
		if i < columns {
			all.markdown += " | "
		} else {
			all.markdown += " " // a renderer would drop a cell too many, and the citation with it
		}
		if strings.HasPrefix(p.markdown, `\-`) || strings.HasPrefix(p.markdown, `\+`) { // a sign opens no list in a cell
			p.markdown = p.markdown[1:]
		}
		all.markdown += strings.ReplaceAll(p.markdown, "|", `\|`)
		all.cites, all.address = append(all.cites, p.cites...), all.address || p.address
		words = append(words, p.text)
	}
	all.text, all.markdown = strings.Join(words, " | "), strings.TrimSpace(all.markdown)
	return all
}

func (d *Draft) beginTable() {
	for i, cell := range d.header {
		if !d.admits(d.dossier.phrase(cell, new(bool)).text) {
			d.header[i] = "…"
		}
	}
	p := d.join(d.header, len(d.header))
	d.table, d.header = &table{words: p.text, markdown: p.markdown + " |", columns: len(d.header)}, nil
}

// row checks a table's row. A cell that fails is left out by itself, if others pass.
func (d *Draft) row(row []string) {
	d.open(&block{kind: rowBlock, table: d.table})
	p := d.join(row, d.table.columns)
	if !strings.ContainsFunc(p.text, isWord) || d.repeated(p.text) {
		return
	}
	it := d.checkCells(row, func(int) bool { return true })
	if it.Verdict == Unsupported && len(row) > 2 {
		var failed []*item
		passing := slices.Clone(row)
		for i := 1; i < len(row); i++ {
			if cell := d.checkCells(row, func(j int) bool { return j == i }); cell.Verdict == Unsupported {
				passing[i], failed = "…", append(failed, cell)
			}
		}
		if rest := d.checkCells(passing, func(int) bool { return true }); rest.Verdict == Supported || rest.Verdict == Unclear {
			for _, cell := range failed {
				d.keep(cell)
			}
			it = rest
		}
	}
	d.keep(it)
}

// checkCells checks the chosen cells of a row against its first. One that says that it has no value claims nothing.
func (d *Draft) checkCells(row []string, chosen func(int) bool) *item {
	claimed, claims := slices.Clone(row), 0
	for i := 1; i < len(row); i++ {
		if words := d.dossier.phrase(row[i], new(bool)).text; !chosen(i) || emptyCellPattern().MatchString(words) || declinePattern().MatchString(words) {
			claimed[i] = ""
		} else {
			claims++
		}
	}
	shown := d.join(row, d.table.columns)
	it := &item{Sentence: Sentence{Verdict: Own, Evidence: []int{}}, block: d.block}
	if claims > 0 || len(row) == 1 || judge.Invents(shown.text, d.dossier.question, d.dossier.corpus()) {
		it = d.check(d.join(claimed, d.table.columns), d.table.words)
	}
	if it.finding.Traceless && it.Verdict == Unclear { // a row's one mark could not say which cell is a guess
		it.Verdict, it.Reason = Unsupported, "the sources do not say this"
	}
	if it.Markdown, it.Tail = shown.markdown, " |"; it.Verdict != Unsupported {
		it.Text = shown.text
	}
	return it
}

// endTable ends a table. A row that had no header above it is a list item.
func (d *Draft) endTable() {
	row := d.header
	if d.table, d.header = nil, nil; row != nil {
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
		}
		d.open(&block{kind: bulletBlock})
		d.sentence(strings.Join(row, " | "))
	}
}
