package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/forage/forage/internal/text"
)

// Claim is a sentence to judge, and what it takes to understand it. Only Text is required.
type Claim struct {
	Text     string
	Question string // that it answers; its words are no evidence
	LeadIn   string // of the list that it is an item of
	Before   string // the sentence before it, which its "it" may refer to
	Header   string // of the table that it is a row of, with " | " between the cells
	Cited    []int  // the passages that the writer named, which win ties

	Since time.Time // passages that are dated before it are no evidence
}

var pronounPattern = text.Pattern(`^(?:It|Its|He|His|She|Her|They|Their)\b`)

func (c Claim) refersBack() bool { return c.Before != "" && pronounPattern().MatchString(c.Text) }

func (c Claim) excludes(p *passage) bool { return !p.Date.IsZero() && p.Date.Before(c.Since) }

var yesNoPattern = text.Pattern(`(?i)^[\s*]*(?:yes|no|true|false|ja|nein|oui|non|sí|sì|sim|não|да|нет|是的?|不是|否|はい|いいえ)[\s*.!。]*$`)

// IsYesOrNo reports whether s is a bare "Yes." or "No.", which has no words to check.
func IsYesOrNo(s string) bool { return yesNoPattern().MatchString(s) }

// topic returns words that help to find the claim's place, and that it does not claim.
func (c Claim) topic() string {
	if c.refersBack() {
		return c.Before
	}
	return cmp.Or(c.LeadIn, c.Question)
}

// isFragment reports whether the claim is a short answer such as "In 1932.", which says nothing without its question.
func (c Claim) isFragment(tokens []token) bool {
	const few, most = 3, 8
	plain := slices.ContainsFunc(tokens, func(t token) bool {
		return !t.stop && t.figure == nil && !strings.ContainsFunc(t.spelling, unicode.IsUpper) && units()[t.folded].kind == ""
	})
	return cmp.Or(c.LeadIn, c.Question) != "" && (len(tokens) <= few || len(tokens) <= most && !plain)
}

// hypothesis returns the claim as a checker reads it.
func (s *search) hypothesis() string {
	if s.claim.isFragment(s.tokens) {
		asked := cmp.Or(s.claim.LeadIn, s.claim.Question)
		if spans := text.Sentences(asked); len(spans) > 0 {
			asked = spans[len(spans)-1].Of(asked)
		}
		return text.Line(asked) + " " + sentence(s.claim.Text)
	}
	rest := []rune(connectivePattern().ReplaceAllString(s.claim.Text, ""))
	if len(rest) > 0 && len(string(rest)) < len(s.claim.Text) {
		rest[0] = unicode.ToUpper(rest[0])
	}
	return sentence(string(rest))
}

// connectivePattern matches a word that ties a sentence to the writer's last one, which the source need not have.
var connectivePattern = text.Pattern(`^(?:Additionally|Also|However|Similarly|Likewise|Furthermore|Moreover|Meanwhile|Finally|Lastly|First(?:ly)?|Second(?:ly)?|Then|Next|` +
	`Therefore|Thus|Overall|In addition|In contrast|In short|In summary|For example|For instance|On the other hand), `)

// clausePattern matches a conjunction, and the start of a clause that has a subject of its own.
var clausePattern = text.Pattern(`(?:[,;] (?:and|but|while|whereas) |; )(an? |the |\p{Lu})`)

// clauses returns the two statements that a claim is made of, or nil if it is one.
func (c Claim) clauses() []Claim {
	m := clausePattern().FindStringSubmatchIndex(c.Text)
	if m == nil {
		return nil
	}
	first, second := c, c
	first.Text, second.Text, second.Before = c.Text[:m[0]], c.Text[m[2]:], c.Text[:m[0]]
	return []Claim{first, second}
}

// cells returns a claim for each cell of a table row, or nil if the claim is no row.
func (c Claim) cells() (parts []Claim) {
	if !strings.Contains(c.Text, cellBreak) {
		return nil
	}
	for _, fact := range rowFacts(c.Header, c.Text, c.columnsAreSubjects()) {
		parts = append(parts, Claim{Text: fact, Cited: c.Cited})
	}
	return parts
}

// columnsAreSubjects reports whether a row's table has a column for each thing asked about, and so a row for each property.
func (c Claim) columnsAreSubjects() bool {
	columns, asked := strings.Split(c.Header, cellBreak), text.Terms(c.Question)
	first, _, _ := strings.Cut(c.Text, cellBreak)
	isAsked := func(cell string) bool { return text.Shared(text.Terms(cell), asked) > 0 }
	return len(columns) > 2 && (!isAsked(first) || Plain(columns[0], "")) && !slices.ContainsFunc(columns[1:], func(cell string) bool { return !isAsked(cell) })
}
