package rank

import (
	"slices"
	"strings"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/text"
)

const maxIdentifiers = 8

// A flag, a variable with its sign, or a snake_case or dotted name; but not "U.S." or "3.5".
var identifierPattern = text.Pattern(`^(--?[A-Za-z][\w-]*|[$@][A-Za-z_]\w+|\w*[A-Za-z]_\w+|[A-Za-z]\w+(\.[A-Za-z]\w+)+)$`)

// identifiers returns the names from code that a question spells out. Their
// words say little apart: "--no-save" is not about saving.
func identifiers(question string) (names []string) {
	for _, field := range strings.FieldsFunc(question, func(r rune) bool { return !inIdentifier(r) && !strings.ContainsRune(".$@", r) }) {
		field = strings.TrimRight(field, ".")
		if len(names) < maxIdentifiers && strings.ContainsAny(field, "-_.$@") && identifierPattern().MatchString(field) {
			names = append(names, strings.TrimPrefix(field, "$"))
		}
	}
	return names
}

func inIdentifier(r rune) bool {
	return r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// spells reports whether s has name, and not just as part of a longer one. Case
// tells "-v" from "-V", but not one long name from another.
func spells(s, name string) bool {
	if len(name) > len("-v") {
		s, name = strings.ToLower(s), strings.ToLower(name)
	}
	for from := 0; ; {
		at := strings.Index(s[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || !inIdentifier(rune(s[start-1]))) && (end == len(s) || !inIdentifier(rune(s[end]))) {
			return true
		}
		from = start + 1
	}
}

// spelt is the share of the question's identifiers that s has.
func (m *match) spelt(s string) (share float64) {
	for _, name := range m.identifiers {
		share += one(spells(s, name)) / float64(len(m.identifiers))
	}
	return share
}

// entry returns the name under which unit i is listed: the first cell of its
// row, or what its list item has before a colon or a dash.
func (c *Corpus) entry(i int) string {
	if kind := c.Block(i).Kind; c.Units[i].Start == 0 && (kind == extract.Row || kind == extract.Item) {
		for _, mark := range [...]string{" | ", ": ", " - ", " – ", " — ", " = "} {
			if name, _, ok := strings.Cut(c.Text(i), mark); ok {
				return name
			}
		}
	}
	return ""
}

// listsAsked reports whether unit i is the entry for something that the question names.
func (m *match) listsAsked(i int) bool {
	name := m.entry(i)
	if len(m.identifiers) > 0 {
		return m.spelt(name) > 0
	}
	unasked := func(stem string) bool {
		t, known := m.byStem[stem]
		return !known || m.ofTerm[t] == 0
	}
	return name != "" && slices.ContainsFunc(alternativePattern().Split(name, -1), func(alternative string) bool {
		terms := text.Terms(alternative)
		return len(terms) > 0 && !slices.ContainsFunc(terms, unasked)
	})
}

var alternativePattern = text.Pattern(`, | and | or | \(`)
