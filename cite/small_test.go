package cite_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

const (
	chosen  = "The council has chosen Norline to run the new Skerry ferry from May, after a vote on Tuesday."
	rival   = "Westway ran the old ferry until it was sold."
	ordered = "The firm has ordered two boats."
	bakery  = "A bakery opened beside the station."
	otters  = "Otters have come back to the river."
)

// writeSmall returns the answer of a small model, filled to n sentences, and the Markdown of its events.
func writeSmall(reply string, quote bool, n int) (cite.Answer, string) {
	var passages []passage.Passage
	for _, p := range [][3]string{{"a", chosen + " " + ordered + " " + otters, chosen}, {"b", rival + " The council will run the new Skerry pier.", rival}, {"c", bakery, bakery}} {
		passages = append(passages, passage.Passage{Doc: extract.Plain(p[1], "https://"+p[0]+".test/"), Text: p[1], Best: p[2]})
	}
	var streamed strings.Builder
	ctx := event.With(context.Background(), func(e event.Event) { streamed.WriteString(e.Markdown) })
	draft := cite.NewDossier("Which firm will run the new Skerry ferry?", nil, passages).DraftBy(ctx, cite.Writer{Small: true, Quote: quote})
	draft.Write(reply)
	draft.Close()
	draft.Fill(n)
	return draft.Answer(), streamed.String()
}

func TestSmallModelIsHeldToOneSourceSentence(t *testing.T) {
	const stated, spliced = "Norline will run the new Skerry ferry from May.", "Norline will run the new Skerry pier and ferry after two boats are sold."
	for reply, want := range map[string]string{
		stated:                           stated,
		stated + "\n- " + ordered:        stated + "\n\n- " + ordered,
		spliced:                          "> " + chosen,
		"Norline.":                       "Norline.\n\n> " + chosen,
		stated + "\n- " + bakery:         stated, // beside the point
		stated + "\n- " + otters:         stated, // another story on the page
		stated + " " + stated[:37] + ".": stated, // said already
		stated + " It ran the old ferry until it was sold.": stated, // "It" would seem to be Norline
		"The sources do not say. " + spliced:                "",
	} {
		answer, _ := writeSmall(reply, true, 1)
		got := strings.NewReplacer(" \n", "\n", " *(unclear)*", "").Replace(citation.ReplaceAllString(answer.Body(), ""))
		if strings.TrimSpace(got) != want {
			t.Errorf("%q gave %q, want %q", reply, got, want)
		}
	}
}

func TestSmallModelsLooseSentenceIsMarkedWhereNothingIsQuoted(t *testing.T) {
	const loose = "The council chose Norline to run the ferry and ordered two boats."
	if got := cite.Judge(loose, []string{chosen + " " + ordered}); got.Verdict != cite.Supported {
		t.Fatalf("the usual rules give %+v", got)
	}
	answer, _ := writeSmall(loose, false, 3)
	if len(answer.Sentences) != 1 || answer.Sentences[0].Verdict != cite.Unclear {
		t.Errorf("got %+v", answer.Sentences)
	}
}

func TestFillQuotesOnlyWhatIsNewAndBearsOnTheQuestion(t *testing.T) {
	answer, _ := writeSmall("Norline will run the new Skerry ferry from May.", true, 5)
	if answer.Written() != 1 || answer.Kept() != 2 || !answer.Sentences[1].Quoted || !strings.HasPrefix(answer.Sentences[1].Text, rival) {
		t.Errorf("got %+v", answer.Sentences)
	}
}

func TestSmallModelsShuffledWordsAreNeverSupportedAcrossSources(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(chosen + " " + rival + " " + ordered + " " + bakery + " It - Yes. |")
	for range 500 {
		var reply strings.Builder
		for range random.IntN(30) {
			reply.WriteString(words[random.IntN(len(words))] + []string{" ", " ", " ", "\n"}[random.IntN(4)])
		}
		answer, streamed := writeSmall(reply.String(), true, 3)
		if streamed != answer.Body() {
			t.Fatalf("%q streamed %q, and ended as %q", &reply, streamed, answer.Body())
		}
		for _, s := range answer.Sentences {
			if s.Verdict == cite.Supported && len(s.Evidence) != 1 {
				t.Fatalf("%q gave %+v", &reply, s)
			}
		}
	}
}
