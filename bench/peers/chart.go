package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/forage/forage/bench/internal/measure"
)

// The chart has no background, so its colours are those that show on white and on black.
const (
	inkColour   = "#768390"
	ownColour   = "#2da44e"
	otherColour = "#9aa5b1"

	labelWidth = 240
	panelWidth = 200
	barWidth   = 135
	rowHeight  = 28
)

// chart draws the median time, prompt tokens and length of the systems that use the model.
func chart(rows []row) []byte {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return strings.HasSuffix(r.system, everyRun) || len(r.sample(promptTokens)) == 0
	})
	var svg bytes.Buffer
	height := rowHeight*(len(rows)+2) + 6
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="system-ui, sans-serif" font-size="14" fill="%s">`+"\n",
		labelWidth+3*panelWidth, height, inkColour)
	svg.WriteString("<title>Time, prompt tokens and words of a report: forage and its peers</title>\n")
	write := func(x float64, y int, attributes, text string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d"%s>%s</text>`+"\n", x, y, attributes, text)
	}
	for i, r := range rows {
		write(labelWidth-10, rowHeight*(i+1)+18, ` text-anchor="end"`, r.system)
	}
	panel := func(x float64, title string, value func(scored) float64) {
		write(x, 18, ` font-weight="600"`, title)
		medians := measure.Of(rows, func(r row) float64 { return r.costs(value).Median() })
		for i, r := range rows {
			y, width, colour := rowHeight*(i+1), barWidth*medians[i]/max(1, slices.Max(medians)), otherColour
			if strings.HasPrefix(r.system, "forage") {
				colour = ownColour
			}
			fmt.Fprintf(&svg, `<rect x="%.0f" y="%d" width="%.1f" height="18" rx="2" fill="%s"/>`+"\n", x, y+4, width, colour)
			write(x+width+6, y+18, "", r.atLeast()+measure.Number(medians[i]))
		}
	}
	panel(labelWidth, "Seconds for a report", seconds)
	panel(labelWidth+panelWidth, "Prompt tokens", promptTokens)
	panel(labelWidth+2*panelWidth, "Words in the report", words)
	if len(rows) > 0 {
		write(labelWidth, height-10, ` font-size="12"`, fmt.Sprintf("Medians of %d questions, with %s.", len(rows[0].runs), rows[0].runs[0].Model))
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}
