package judge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
)

// reading returns a Judge whose checkers give a reading if the passage has some words, and are else neutral.
func reading(words string, e llm.Entailment) *Judge {
	checker := llmtest.Checker(func(p llm.Pair) llm.Entailment {
		if strings.Contains(p.Passage, words) {
			return e
		}
		return llm.Entailment{Neutral: 1}
	})
	return New(llm.Checkers{English: checker, Multilingual: checker})
}

func TestSharedWordsAloneSupportNothing(t *testing.T) {
	const source = "Harbour Lines and Tessel Marine, of Skarvik and Dunmore, agreed in 2014 to share 12 ships, 340 sailors, the northern route, the winter timetable and the Orla dock."
	claim := strings.Replace(source, "agreed in 2014 to share", "in 2014 agreed to share", 1)
	j, _ := answering(llm.Entailment{Entailed: 0.1, Neutral: 0.9})
	if f := j.Check(t.Context(), Claim{Text: claim}, corpusOf(source)); f.Verdict != Unclear || f.Reason != notQuiteSaid || f.Traceless {
		t.Errorf("got %+v", f)
	}
}

func TestTheVerdictFollowsTheChecker(t *testing.T) {
	const source, claim = "The ferry leaves the harbour at dawn.", "The boat departs from the harbour early."
	for _, c := range []struct {
		entailed float64
		want     Verdict
		reason   string
	}{{0.999, Supported, ""}, {0.3, Unclear, notQuiteSaid}, {0.001, Unsupported, notSaid}} {
		j, _ := answering(llm.Entailment{Entailed: c.entailed, Neutral: 1 - c.entailed})
		if f := j.Check(t.Context(), Claim{Text: claim}, corpusOf(source)); f.Verdict != c.want || f.Reason != c.reason || len(f.Features) != len(FeatureNames()) {
			t.Errorf("at %v: %+v", c.entailed, f)
		}
	}
}

func TestASentenceThatTheCheckerMissesAmongOthersIsReadAlone(t *testing.T) {
	j := New(llm.Checkers{English: llmtest.Checker(func(p llm.Pair) llm.Entailment {
		if strings.Contains(p.Passage, "Gulls") {
			return llm.Entailment{Neutral: 1}
		}
		return agrees
	})})
	checkCases(t, j, "", map[string]verdictCase{
		"beside gulls": {"Gulls follow. The ferry leaves the harbour at dawn.", "At dawn the ferry departs from the harbour.", Supported, ""},
	})
}

func TestAContradictionIsNotOutvotedByALikePassage(t *testing.T) {
	j, _ := answering(agrees)
	corpus := corpusOf("The northern ferry carries 40 cars on each crossing.", "The southern ferry also carries cars, and 60 is its route.")
	if f := j.Check(t.Context(), Claim{Text: "The northern ferry carries 60 cars on each crossing."}, corpus); !f.Contradicted || f.Backing[0].Passage != 0 {
		t.Errorf("got %+v", f)
	}
}

func TestARowWithAContradictedCellIsContradicted(t *testing.T) {
	corpus := corpusOf("For Osprey, length is 40 metres.")
	j, _ := answering(agrees)
	f := j.Check(t.Context(), Claim{Text: "Osprey | 45 metres | 77 knots", Header: "Ship | length | speed"}, corpus)
	if !f.Contradicted || !strings.Contains(f.Backing[0].Quote, "40 metres") {
		t.Errorf("got %+v", f)
	}
}

func TestTheCheckerFindsItsPlaceInAnotherLanguage(t *testing.T) {
	const claim, says = "Die Fähre fährt im Winter nicht, weil es dann zu kalt ist.", "The boat does not sail in the cold months."
	filler := func(sentences int) (s string) {
		for i := range sentences {
			s += fmt.Sprintf("This is one of the many things that the town has to offer to its guest number %d. ", i)
		}
		return s
	}
	for name, c := range map[string]struct {
		source   string
		entailed float64
		want     Verdict
	}{
		"sure":                        {filler(22) + says + " " + filler(3), 0.99, Supported},
		"not sure, among many":        {filler(22) + says, 0.8, Unclear},
		"not sure, in a short source": {says, 0.8, Supported},
		"not in a short source":       {filler(3), 0.99, Unsupported},
		"beyond what is read":         {filler(400) + says, 0.99, Unclear},
	} {
		f := reading(says, llm.Entailment{Entailed: c.entailed}).Check(t.Context(), Claim{Text: claim}, corpusOf(c.source))
		if f.Verdict != c.want || f.Verdict == Supported && f.Backing[0].Quote != says {
			t.Errorf("%s: %+v", name, f)
		}
	}
}

func TestANameLeadsToItsPlaceInALongSourceOfAnotherLanguage(t *testing.T) {
	const says = "Skarvik gets no boat in the cold months."
	source := strings.Repeat("This is one of the many things that the town has to offer to its guests. ", 400) + says
	f := reading(says, agrees).Check(t.Context(), Claim{Text: "Die Fähre fährt im Winter nicht nach Skarvik, weil es zu kalt ist."}, corpusOf(source))
	if f.Verdict != Supported || f.Backing[0].Quote != says {
		t.Errorf("got %+v", f)
	}
}
