package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/forage/forage/internal/text"
)

// The signs of a question that takes more than one fact to answer.
const (
	openPhrases = " what are | what were | who are | who were | why | best | better | should | compar| differ| pros | explain | describe | about " +
		"| can i | do i | can we | do we | what do | what does | what happen| what cause| what chang| what make| what made | what led | what went " +
		"| is new | is known | and what | and which | and who | and when | and where | and how | and is | and does | and can "
	// openNouns ask for an account when they come soon after "what".
	openNouns = "history story background state status future outlook effect impact influence role significance importance purpose " +
		"relationship relation connection consequence evidence process procedure plan policy position view argument situation"
)

// AsksOneFact reports whether a name, a figure or a phrase would answer question in full.
func AsksOneFact(question string) bool {
	if mentions(question, openPhrases) || strings.Count(question, "?") > 1 || asksForAccount(strings.Fields(question)) {
		return false
	}
	kind := wanted(question)
	return kind != anything && kind != aDefinition && kind != anExample || kind == anything && mentions(question, " what ") && len(Keywords(question)) >= 4
}

// asksForAccount reports whether words open like "Who was Ada Lovelace", "Which
// countries" or "What is the history".
func asksForAccount(words []string) bool {
	if len(words) < 3 {
		return false
	}
	first, second := text.Fold(words[0]), text.Fold(words[1])
	switch first {
	case "who":
		return (second == "is" || second == "was") && !slices.ContainsFunc(words[2:], func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
	case "which", "what", "what's":
		if plural := second == words[1] && !isStop(second) && strings.HasSuffix(second, "s") && text.Stem(second) != second && !strings.HasSuffix(second, "'s"); plural {
			return true
		}
		return first != "which" && slices.ContainsFunc(words[1:min(5, len(words))], func(word string) bool {
			return slices.Contains(strings.Fields(openNouns), strings.TrimSuffix(word, "s")) && (word != "state" || second == "is")
		})
	}
	return false
}
