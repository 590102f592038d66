package llm

import "unicode"

// Tokens estimates how many tokens a text takes, erring on the high side.
func Tokens(s string) int {
	var n float64
	for _, r := range s {
		switch {
		case r == ' ' || r < 0x80 && unicode.IsLetter(r):
			n += 0.27
		case r < 0x800:
			n++
		default:
			n += 2
		}
	}
	return int(n) + 1
}
