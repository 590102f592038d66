package judge

import (
	"strings"
	"testing"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/llm"
)

// verdictCase is a claim, its source, and what must come of them. The reason is a part of the finding's.
type verdictCase struct {
	source, claim string
	want          Verdict
	reason        string
}

func checkCases(t *testing.T, j *Judge, question string, cases map[string]verdictCase) {
	t.Helper()
	for name, c := range cases {
		f := j.Check(t.Context(), Claim{Text: c.claim, Question: question}, corpusOf(strings.Split(c.source, "\f")...))
		if f.Verdict != c.want || !strings.Contains(f.Reason, c.reason) {
			t.Errorf("%s: %q is %s (%s), want %s (%s)", name, c.claim, f.Verdict, f.Reason, c.want, c.reason)
		}
	}
}

func TestAWorkedOutFigureIsUnclearAndAnInventedOneUnsupported(t *testing.T) {
	const (
		seats     = "The ferry has 120 seats inside and 40 seats on deck."
		years     = "The ferry served from 1961 until it was scrapped in 1998."
		workedOut = "worked out"
	)
	j, _ := answering(agrees)
	checkCases(t, j, "", map[string]verdictCase{
		"a sum":                  {seats, "Seating on the ferry comes to 160.", Unclear, workedOut},
		"a difference":           {seats, "Inside, the ferry's seating exceeds the deck by 80.", Unclear, workedOut},
		"a ratio":                {seats, "The ferry's seating inside is 3 times that on deck.", Unclear, workedOut},
		"a share":                {seats, "The ferry's seating on deck is 33.3% of that inside.", Unclear, workedOut},
		"a span of years":        {years, "The ferry served for 37 years.", Unclear, workedOut},
		"a wrong sum":            {seats, "Seating on the ferry comes to 170.", Unsupported, "no source has"},
		"a sum of years":         {years, "Passengers that the ferry served numbered 3,959.", Unsupported, "no source has"},
		"a year is no sum":       {"The ferry carried 1,200 cars and 750 vans.", "The ferry carried cars and vans in 1950.", Unsupported, "no source has"},
		"a sum of unlike things": {"The ferry is 120 metres long and weighs 40 tonnes.", "The ferry is long and weighs much, with a rating of 160.", Unsupported, "no source has"},
		"a figure doubled":       {"The ferry has 40 seats inside and 40 seats on deck.", "The ferry's rating inside and on deck is 80.", Unsupported, "no source has"},
	})
}

func TestAFigureFromElsewhereIsNoSupport(t *testing.T) {
	const route = "The ferry sails the northern route daily."
	j, _ := answering(agrees)
	checkCases(t, j, "Does the ferry sail route 66?", map[string]verdictCase{
		"only the question has it": {route, "The ferry sails route 66 daily.", Unclear, `"66"`},
		"nothing has it":           {route, "The ferry sails route 67 daily.", Unsupported, `no source has "67"`},
		"another count of a thing": {"The ferry now carries 12 cars.", "The ferry carries up to 14 cars.", Unsupported, `the source has "12"`},
		"another length":           {"The northern ferry route is 95 km from end to end.", "At 80 km, the northern ferry route goes from end to end.", Unsupported, `the source has "95"`},
		"a loose one":              {route, "The ferry is one that sails the northern route daily.", Supported, ""},
	})
}

func TestASourceThatTakesItsWordsBackIsNoSupport(t *testing.T) {
	const claim = "Goldfish forget everything in seconds."
	j, _ := answering(agrees)
	checkCases(t, j, "", map[string]verdictCase{
		"the next sentence denies it": {claim + " This is false.", claim, Unclear, "take them back"},
		"its lead-in denies it":       {"These are myths:\n" + claim, claim, Unclear, "take them back"},
		"the claim denies it too":     {"Myths:\n" + claim, "It is a myth that goldfish forget everything in seconds.", Supported, ""},
	})
}

func TestItMustMeanTheSameInTheSource(t *testing.T) {
	const sank = "It sank in a storm near the coast."
	corpus := NewCorpus([]Passage{{Text: "The Osprey left in May. " + sank, Scope: extract.Scope{Title: "Losses"}}})
	withChecker, _ := answering(agrees)
	for _, j := range []*Judge{withChecker, New(llm.Checkers{})} {
		for before, want := range map[string]Verdict{"The oldest ship was the Osprey.": Supported, "The oldest ship was the Heron.": Unclear} {
			if f := j.Check(t.Context(), Claim{Text: sank, Before: before}, corpus); f.Verdict != want {
				t.Errorf("after %q it is %s (%s)", before, f.Verdict, f.Reason)
			}
		}
	}
}

func TestWhatCountsAsACopy(t *testing.T) {
	checkCases(t, New(llm.Checkers{}), "", map[string]verdictCase{
		"a footnote mark dropped":   {"The tower is of stone.[4]", "The tower is of stone.", Supported, ""},
		"a sign turned round":       {"The job runs while load < limit.", "The job runs while load > limit.", Unclear, ""},
		"a question made a fact":    {"The tower is of stone?", "The tower is of stone.", Unclear, ""},
		"a name that nothing has":   {"The old stone tower was built beside the harbour.", "The old stone tower was built beside the harbour by Brunel.", Unsupported, `"Brunel"`},
		"few of the source's words": {"The old stone tower was built beside the harbour.", "The tower attracts noisy gulls every summer.", Unsupported, notSaid},
	})
}

func TestACopiedRowMustKeepItsHeader(t *testing.T) {
	corpus := corpusOf("Route | Minutes | Fare\nNorth Quay | 12 | 30")
	for header, supported := range map[string]bool{"Route | Minutes | Fare": true, "Route | Fare | Minutes": false} {
		if f := New(llm.Checkers{}).Check(t.Context(), Claim{Text: "North Quay | 12 | 30", Header: header}, corpus); (f.Verdict == Supported) != supported {
			t.Errorf("under %q it is %s", header, f.Verdict)
		}
	}
}

func TestABareYesIsNeverSupported(t *testing.T) {
	j, _ := answering(agrees)
	checkCases(t, j, "Does the ferry sail in winter?", map[string]verdictCase{
		"yes": {"The ferry sails in winter.", "Yes.", Unclear, "bare yes or no"},
		"no":  {"The ferry sails in winter.", "**No**", Unclear, "bare yes or no"},
	})
}

func TestANumberThatIsNoCountOfRowsMayBeSupported(t *testing.T) {
	const table = "Ship | Built | Length\nOsprey | 1961 | 40 metres\nHeron | 1975 | 52 metres"
	j, _ := answering(agrees)
	checkCases(t, j, "", map[string]verdictCase{
		"a year":    {table, "In 1961 ships such as the Osprey were built.", Supported, ""},
		"a measure": {table, "The length of the Heron is 52 metres.", Supported, ""},
		"a count":   {table, "The Osprey is among three built.", Unclear, "every row"},
	})
}

func TestGermanNounsAreNoNames(t *testing.T) {
	j, _ := answering(agrees)
	checkCases(t, j, "", map[string]verdictCase{
		"a synonym": {"Die Stadt kaufte das Schiff für den Hafen und die Insel.", "Die Stadt kaufte das Boot für den Hafen und die Insel.", Supported, ""},
	})
}
