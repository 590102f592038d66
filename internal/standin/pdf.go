package standin

import (
	"fmt"
	"strings"
)

// PDFLines writes lines of Helvetica from a height downwards.
func PDFLines(size, y int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %d TL 72 %d Td (%s) Tj ET\n", size, size*12/10, y, strings.Join(lines, ") Tj T* ("))
}

// PDF returns a PDF with the given page contents, for the engine to index.
func PDF(pages ...string) []byte {
	var kids, objects string
	for i, content := range pages {
		kids += fmt.Sprint(3+2*i, " 0 R ")
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"+
			"%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF", kids, len(pages), objects)
}
