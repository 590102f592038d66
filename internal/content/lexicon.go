package content

// Lexicon is a learnt weight for each word, by its hash. It knows more words
// than the hints and cues do, but less of what they mean together.
type Lexicon [1 << 14]float32

// Score returns how much these words speak for content.
func (x *Lexicon) Score(words []uint16) (sum float32) {
	for _, w := range words {
		sum += x[int(w)%len(x)]
	}
	return sum
}

// MarkupWords appends the hashes of the words in the classes around block i.
func (l *Layout) MarkupWords(words []uint16, i int) []uint16 {
	n := l.page.Blocks[i].Node
	for steps := 0; n != 0 && steps < 8 && len(words) < 24; steps++ {
		node := &l.page.Nodes[n]
		words = appendWords(words, node.Class[:min(len(node.Class), 60)])
		n = node.Parent
	}
	return words
}

// TextWords appends the hashes of the first words of block i.
func (l *Layout) TextWords(words []uint16, i int) []uint16 {
	s := l.page.Blocks[i].Text
	return appendWords(words, s[:min(len(s), 160)])
}

func appendWords(words []uint16, s string) []uint16 {
	var hash uint32
	for i := range len(s) + 1 {
		if i < len(s) && (s[i]|0x20-'a' < 26 || s[i] >= 0x80) {
			hash = (hash + uint32(s[i]|0x20)) * 0x9e3779b1
		} else if hash != 0 {
			words, hash = append(words, uint16(hash>>18)), 0
		}
	}
	return words
}
