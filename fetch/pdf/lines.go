package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
	"golang.org/x/text/unicode/norm"

	"github.com/forage/forage/internal/text"
)

// line is a line of a page. Its measures are in points, and y grows upwards.
type line struct {
	text        string
	split       bool // it ends in the middle of a word, and text lacks the hyphen
	left, right float64
	y, size     float64 // of its baseline and its font
}

// readLines asks for a page's text at once, and then measures only the ends of
// each line, since each call into the sandbox is dear.
func readLines(engine pdfium.Pdfium, page requests.Page) ([]line, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	m := measurer{engine: engine, page: loaded.TextPage}
	defer engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: m.page}) //nolint:errcheck // the sandbox is thrown away
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: m.page})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	all, err := engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: m.page, Count: count.Count})
	if err != nil {
		return nil, err
	}
	units := utf16.Encode([]rune(all.Text))
	m.aligned = len(units) == count.Count
	var lines []line
	start := 0
	for end, unit := range append(units, '\n') {
		split := unit == 0x2 || unit == 0xfffe // PDFium's marks for a hyphen at a line's end
		if unit != '\r' && unit != '\n' && !split {
			continue
		}
		first, last := start, end-1
		for start = end + 1; first <= last && units[first] == ' '; {
			first++
		}
		for first <= last && units[last] == ' ' {
			last--
		}
		m.raiseExponents(units, first, last)
		if words := tidy(string(utf16.Decode(units[first : last+1]))); words != "" {
			l := m.measure(first, last)
			l.text, l.split = words, split
			lines = append(lines, l)
		}
	}
	return lines, nil
}

const leader = " … "

var dots = text.Pattern(` ?(\. ?){5,}`)

// tidy spells out ligatures, puts TeX's accents on their letters and shortens
// rows of dots, so that words can be searched for and quoted.
func tidy(s string) string {
	const accents, combining = "¨´ˆ˜ˇ˚¸", "\u0308\u0301\u0302\u0303\u030c\u030a\u0327" // two bytes each
	var b strings.Builder
	for runes, i := []rune(s), 0; i < len(runes); i++ {
		r := runes[i]
		if accent := strings.IndexRune(accents, r); accent >= 0 && i+1 < len(runes) {
			if letter := norm.NFC.String(string(runes[i+1]) + combining[accent:accent+2]); utf8.RuneCountInString(letter) == 1 {
				b.WriteString(letter)
				i++
				continue
			}
		}
		if r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fdf {
			b.WriteString(norm.NFKC.String(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	if s = b.String(); strings.Count(s, ".") >= 5 {
		s = dots().ReplaceAllString(s, leader)
	}
	return text.Line(s)
}

type measurer struct {
	engine  pdfium.Pdfium
	page    references.FPDF_TEXTPAGE
	aligned bool // the text has one unit for each of the page's characters
}

// char returns the number of the character at a place in the page's text.
func (m measurer) char(place int) int {
	if m.aligned {
		return place
	}
	char, err := m.engine.FPDFText_GetCharIndexFromTextIndex(&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: m.page, NTextIndex: place})
	if err != nil {
		return -1
	}
	return char.CharIndex
}

// origin and glyph give zeros for what cannot be measured.
func (m measurer) origin(place int) responses.FPDFText_GetCharOrigin {
	origin, err := m.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: m.page, Index: m.char(place)})
	if err != nil {
		return responses.FPDFText_GetCharOrigin{}
	}
	return *origin
}

func (m measurer) glyph(place int) line {
	origin, index := m.origin(place), m.char(place)
	font, err1 := m.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: m.page, Index: index})
	matrix, err2 := m.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: m.page, Index: index})
	if err1 != nil || err2 != nil {
		return line{}
	}
	size := math.Abs(font.FontSize) * math.Hypot(float64(matrix.Matrix.C), float64(matrix.Matrix.D))
	return line{left: origin.X, right: origin.X + size/2, y: origin.Y, size: math.Round(size*2) / 2}
}

// measure takes the line's baseline from its larger end, as the other may be a footnote's mark.
func (m measurer) measure(first, last int) line {
	a, b := m.glyph(first), m.glyph(last)
	l := a
	if b.size > a.size {
		l = b
	}
	l.left, l.right = min(a.left, b.left), max(a.right, b.right)
	return l
}

// raiseExponents respells the raised digits at the end of each number in a
// line, lest 10⁶ be read as 106, or a year run into its footnote's mark.
func (m measurer) raiseExponents(units []uint16, first, last int) {
	const plain, raised = "0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"
	digit := func(i int) bool { return i <= last && units[i] >= '0' && units[i] <= '9' }
	var end int
	for start := first; start <= last; start = end + 1 {
		for end = start; digit(end) || end > start && digit(end+1) && (units[end] == '-' || units[end] == '−'); {
			end++
		}
		if end-start < 2 {
			continue
		}
		base := m.origin(start).Y
		if m.origin(end-1).Y-base < 1 || m.glyph(end-1).size > m.glyph(start).size*0.95 {
			continue
		}
		for i := end - 1; i > start && m.origin(i).Y-base >= 1; i-- {
			units[i] = uint16([]rune(raised)[slices.Index([]rune(plain), rune(units[i]))])
		}
	}
}

// legible reports whether there is text, beyond the page numbers or the noise that a scan may have.
func legible(pages [][]line) bool {
	letters, digits, all := 0, 0, 0
	for _, page := range pages {
		for _, l := range page {
			for _, r := range l.text {
				switch {
				case unicode.IsLetter(r), unicode.IsMark(r):
					letters++
				case unicode.IsDigit(r):
					digits++
				case r == ' ', r == '.':
					continue
				}
				all++
			}
		}
	}
	return letters+digits > 3*len(pages) && (letters+digits)*2 > all
}
