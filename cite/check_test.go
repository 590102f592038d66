package cite_test

import (
	"strings"
	"testing"
	"time"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/passage"
)

// checked returns the sentences of a reply to a question, with whole documents as the evidence.
func checked(t *testing.T, checkers llm.Checkers, question, reply string, docs ...*extract.Document) []cite.Sentence {
	var passages []passage.Passage
	for _, doc := range docs {
		passages = append(passages, passage.Passage{Doc: doc, Text: doc.Text()})
	}
	draft := cite.NewDossier(question, docs, passages).DraftWith(t.Context(), checkers)
	draft.Write(reply)
	draft.Close()
	return draft.Answer().Sentences
}

func TestAPronounIsCheckedWithTheSentenceBeforeIt(t *testing.T) {
	const osprey, heron, sank = "The ferry Osprey left in May.", "The ferry Heron is the oldest.", " It sank in a storm near the coast."
	docs := []*extract.Document{extract.Plain(osprey+sank, "https://a.test/"), extract.Plain(heron, "https://b.test/")}
	for before, want := range map[string]cite.Verdict{osprey: cite.Supported, heron: cite.Unclear} {
		if s := checked(t, llmtest.WordCheckers(), "", before+sank, docs...)[1]; s.Verdict != want {
			t.Errorf("after %q it is %s", before, s.Verdict)
		}
	}
}

func TestAShortItemIsCheckedWithItsLeadIn(t *testing.T) {
	ferry, castle := extract.Plain("The ferry calls at Skarvik.", "https://a.test/"), extract.Plain("Dunmore has a castle.", "https://b.test/")
	sentences := checked(t, llmtest.WordCheckers(), "", "The ferry calls at:\n- Skarvik\n- Dunmore", ferry, castle)
	if n := len(sentences); sentences[n-2].Verdict != cite.Supported || sentences[n-1].Verdict == cite.Supported {
		t.Errorf("got %+v", sentences)
	}
}

func TestARetractionOnlyLowersAVerdict(t *testing.T) {
	doc := extract.Plain(opened, "https://a.test/")
	doc.Paper = &extract.Paper{Retracted: true}
	sentences := checked(t, llmtest.WordCheckers(), "", opened+" The Orla Bridge opened in 1999.", doc)
	if sentences[0].Verdict != cite.Unclear || sentences[0].Reason != cite.RetractedReason || sentences[1].Verdict != cite.Unsupported {
		t.Errorf("got %+v", sentences)
	}
}

func TestAMonthReachesFurtherBackThanAWeek(t *testing.T) {
	doc := extract.Plain("Harwick won the regatta.", "https://a.test/")
	doc.Published = time.Now().AddDate(0, 0, -25)
	for when, kept := range map[string]bool{"this week": false, "this month": true} {
		s := checked(t, llmtest.WordCheckers(), "Who won the regatta "+when+"?", "Harwick won the regatta "+when+".", doc)[0]
		if s.Verdict != cite.Supported || strings.Contains(s.Text, when) != kept {
			t.Errorf("%s: %+v", when, s)
		}
	}
}

func TestACellOfWhichTheCheckerFindsNoTraceIsNotShown(t *testing.T) {
	neutral := llmtest.Checker(func(llm.Pair) llm.Entailment { return llm.Entailment{Neutral: 1} })
	doc := extract.Plain("The deck of the Osprey is not painted red.", "https://a.test/")
	for _, s := range checked(t, llm.Checkers{English: neutral}, "", "| Ship | Deck |\n|---|---|\n| Osprey | painted red |", doc) {
		if s.Verdict != cite.Unsupported {
			t.Errorf("got %+v", s)
		}
	}
}
