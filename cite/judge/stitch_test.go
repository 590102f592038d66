package judge

import (
	"strings"
	"testing"
	"time"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
)

func TestADateFromAnotherStoryIsNoSupport(t *testing.T) {
	const (
		cause  = "A faulty update from Norvik Systems caused the outage at the port."
		day    = "The outage at the port began on 20 October 2025."
		claim  = "A faulty update from Norvik Systems caused the outage at the Harwick port on 20 October 2025."
		recall = "Norvik Systems sent a faulty update, which caused it. " + day
	)
	published := time.Date(2025, 10, 21, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		causeDate time.Time
		other     string
		want      Verdict
	}{
		"a year apart":                {published.AddDate(-1, -3, 0), day, Unclear},
		"a year apart, the other way": {published.AddDate(1, 3, 0), day, Unclear},
		"the same week":               {published.AddDate(0, 0, 3), day, Supported},
		"no date to go by":            {time.Time{}, day, Supported},
		"the dated page has it all":   {published.AddDate(1, 3, 0), recall, Supported},
	} {
		j, _ := needing("Norvik", "20 October")
		corpus := NewCorpus([]Passage{titled("Harwick", cause, c.causeDate), titled("Harwick", c.other, published)})
		if f := j.Check(t.Context(), Claim{Text: claim}, corpus); f.Verdict != c.want {
			t.Errorf("%s: %s (%s)", name, f.Verdict, f.Reason)
		}
	}
}

func titled(title, words string, date time.Time) Passage {
	return Passage{Text: words, Scope: extract.Scope{Title: title}, Date: date}
}

// needing returns a Judge whose checker is sure of a claim if the passage has those of some words that the claim has.
func needing(words ...string) (*Judge, *[]llm.Pair) {
	asked := new([]llm.Pair)
	return New(llm.Checkers{English: llmtest.Checker(func(p llm.Pair) llm.Entailment {
		*asked = append(*asked, p)
		for _, word := range words {
			if strings.Contains(p.Claim, word) && !strings.Contains(p.Passage, word) {
				return llm.Entailment{Neutral: 1}
			}
		}
		return agrees
	})}), asked
}

func TestTwoPagesMustBeAboutTheSameThing(t *testing.T) {
	const (
		ban    = "Norland banned children from gaming sites and video sites."
		joined = "Norland banned children from gaming sites and deleted their existing accounts."
	)
	for name, c := range map[string]struct {
		title, other, claim string
		want                Verdict
	}{
		"another country":  {"Sudland's law", "Sudland deleted the existing accounts of children.", joined, Unclear},
		"the same country": {"A new law", "Norland deleted the existing accounts of children.", joined, Supported},
		"the same page":    {"The ban", "It deleted the existing accounts of children.", joined, Supported},
		"a clause for each": {"Sudland's law", "Sudland deleted the existing accounts.",
			"Norland banned children from gaming sites, while Sudland deleted the existing accounts.", Supported},
	} {
		j, _ := needing("gaming", "deleted")
		f := j.Check(t.Context(), Claim{Text: c.claim}, NewCorpus([]Passage{titled("The ban", ban, time.Time{}), titled(c.title, c.other, time.Time{})}))
		if f.Verdict != c.want || len(f.Backing) != 2 {
			t.Errorf("%s: %s (%s) on %d passages", name, f.Verdict, f.Reason, len(f.Backing))
		}
	}
}

func TestAPassageThatIsEnoughIsCitedAlone(t *testing.T) {
	const enough = "The harbour council picked a new ferry operator for the northern route."
	j, _ := needing("ferry")
	f := j.Check(t.Context(), Claim{Text: "The harbour council has recently chosen a new ferry operator for the northern route."},
		corpusOf(enough, "A recently chosen bishop blessed the fleet."))
	if f.Verdict != Supported || len(f.Backing) != 1 || f.Backing[0].Quote != enough {
		t.Errorf("got %+v", f)
	}
}

func TestTheQuotationSaysItWithoutTheTitle(t *testing.T) {
	const says = "A law now keeps teenagers in Norland off gaming sites."
	j, _ := needing("Norland")
	f := j.Check(t.Context(), Claim{Text: "Norland recently barred teenagers from gaming sites."}, NewCorpus([]Passage{
		titled("Norland has barred teenagers", "Recently, gaming sites have grown.", time.Time{}),
		titled("Laws", says, time.Time{}),
	}))
	if f.Verdict != Supported || f.Backing[0].Quote != says {
		t.Errorf("got %+v", f)
	}
}

func TestNoPairIsReadTwice(t *testing.T) {
	j, asked := needing("Sudland")
	for range 2 {
		j.Check(t.Context(), Claim{Text: "The ships of Sudland carry no cars."}, corpusOf(page))
	}
	seen := map[llm.Pair]bool{}
	for _, pair := range *asked {
		seen[pair] = true
	}
	if len(seen) == 0 || len(seen) < len(*asked) {
		t.Errorf("asked %q", *asked)
	}
}
