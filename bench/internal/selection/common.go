package selection

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/forage/forage/internal/text"
)

const commonShare = 0.012 // of pages hold a common word

// WriteCommon writes, as Go source, the stems that many English pages have in lower case.
func WriteCommon(w io.Writer, questions []*Question) {
	holding, pages, stems := map[string]int{}, map[string]bool{}, map[string]string{}
	for _, q := range questions {
		for _, page := range q.Pages {
			if q.Lang != "en" || q.Set == "hotpotqa" || pages[page.URL] {
				continue
			}
			pages[page.URL] = true
			own := map[string]bool{}
			for span := range text.Words(page.Text) {
				word := span.Of(page.Text)
				if _, known := stems[word]; !known {
					if stems[word] = ""; len(word) > 2 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" && !text.IsStop(word) {
						stems[word] = text.Stem(word)
					}
				}
				own[stems[word]] = true
			}
			for stem := range own {
				holding[stem]++
			}
		}
	}
	fmt.Fprint(w, generated, "// commonStems are the stems of everyday English words.\nconst commonStems = `")
	column := 1000
	for _, stem := range slices.Sorted(maps.Keys(holding)) {
		if stem != "" && float64(holding[stem]) >= commonShare*float64(len(pages)) {
			gap := " "
			if column += len(stem) + 1; column > 130 {
				gap, column = "\n", len(stem)
			}
			fmt.Fprint(w, gap, stem)
		}
	}
	fmt.Fprint(w, "\n`\n")
}
