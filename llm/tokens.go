package llm

import (
	"unicode"
	"unicode/utf8"
)

// PromptTokens estimates how many tokens a server reads for a request: its
// messages and tools, and what a chat template puts around them.
func PromptTokens(r Request) (n int) {
	const perMessage, perCall, perTool, ownSystemPrompt = 6, 16, 20, 36
	if len(r.Messages) > 0 && r.Messages[0].Role != System {
		n += ownSystemPrompt
	}
	for _, message := range r.Messages {
		n += perMessage + Tokens(message.Content)
		for _, call := range message.ToolCalls {
			n += perCall + Tokens(call.Arguments)
		}
	}
	for _, spec := range r.Tools {
		n += perTool + Tokens(spec.Description) + Tokens(string(spec.Schema))/2 // Tokens overrates punctuation
	}
	return n
}

// Tokens estimates how many tokens a text takes, erring on the high side.
//
// Its rates are those of SmolLM2's vocabulary, which is small and English. For
// other scripts a multilingual model needs fewer.
func Tokens(s string) int {
	var n float64
	var words, english, tails int // tails counts the letters of words past their third
	for i := 0; i < len(s); {
		if length := wordLength(s[i:]); length > 0 {
			words++
			tails += max(0, length-3)
			if isEnglish(s[i : i+length]) {
				english++
			} else if s[i] <= 'Z' && length > 3 { // names are rare words, and break up
				n += 0.45
			}
			i += length
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		if r != ' ' {
			n += runeTokens(r)
		} else if i < len(s) && (s[i] >= '0' && s[i] <= '9' || s[i] == '|') { // any other space joins what follows it
			n++
		} else if i < len(s) && s[i] == ' ' {
			n += 0.15
		}
	}
	// An English word is mostly one token, however long; one of another language is several.
	foreign := max(0, 1-float64(english)/float64(words+1)/0.08)
	return int(n+float64(words)*(1.03+0.18*foreign)+float64(tails)*(0.08+0.34*foreign)) + 1
}

// wordLength measures the ASCII word that s starts with. A capital starts a new
// one, as it mostly starts a new token.
func wordLength(s string) int {
	n := 0
	for n < 2 && n < len(s) && s[n] >= 'A' && s[n] <= 'Z' {
		n++
	}
	for n < len(s) && s[n] >= 'a' && s[n] <= 'z' {
		n++
	}
	return n
}

func isEnglish(word string) bool {
	switch word {
	case "the", "The", "of", "and", "that", "with", "for", "from", "it", "are", "is", "you", "this", "be", "if", "not", "or", "has", "have", "he", "she", "his", "her":
		return true
	}
	return false
}

func runeTokens(r rune) float64 {
	switch {
	case r < utf8.RuneSelf:
		return 1
	case r >= 0x430 && r <= 0x44f: // Russian's small letters
		return 0.9
	case r < 0x100, unicode.In(r, unicode.Greek, unicode.Arabic):
		return 1.25
	case r < 0x600, unicode.Is(unicode.Devanagari, r): // the rest of Latin and Cyrillic, Hebrew
		return 1.45
	case r >= 0x2000 && r < 0x2070, r >= 0x3000 && r < 0x3100: // punctuation, kana
		return 1.7
	case unicode.In(r, unicode.Han, unicode.Thai):
		return 2.1
	}
	return float64(utf8.RuneLen(r)) // a token a byte, which is the most there can be
}
