package answer

import (
	"context"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/passage"
)

const (
	opened = "The Alder Bridge opened in 1932."
	built  = "The county built the bridge."
)

// chunked is a model that streams some chunks, and calls before ahead of each.
type chunked struct {
	llm.Model
	chunks []llm.Chunk
	before func(i int)
}

func (m chunked) Stream(context.Context, llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		for i, chunk := range m.chunks {
			if m.before(i); !yield(chunk, nil) {
				return
			}
		}
	}
}

// bridgeTask has each sentence of the source as a passage.
func bridgeTask() Task {
	doc := extract.Plain(source, "https://alder.example/")
	task := Task{Question: "When did the bridge open?", Docs: []*extract.Document{doc}}
	for sentence := range strings.SplitAfterSeq(source, ". ") {
		task.Passages = append(task.Passages, passage.Passage{Doc: doc, Text: strings.TrimSpace(sentence), Best: strings.TrimSpace(sentence)})
	}
	return task
}

// stream returns the answer to some chunks, and how many sentences had been shown before each chunk that was asked for.
func stream(t *testing.T, chunks ...llm.Chunk) (answer cite.Answer, shownBefore []int) {
	shown, saved := 0, 0
	ctx := event.With(t.Context(), func(e event.Event) {
		if e.Kind == event.Sentence {
			shown++
		}
	})
	w := &Writer{
		Model:    chunked{llmtest.Script(), chunks, func(int) { shownBefore = append(shownBefore, shown) }},
		Checkers: llmtest.WordCheckers(),
		OnGrowth: func(a cite.Answer) { saved = a.Kept() },
	}
	w.Write(ctx, bridgeTask())
	if answer = w.Answer(); saved != answer.Kept() {
		t.Errorf("%d sentences would outlast a crash, of %d", saved, answer.Kept())
	}
	return answer, shownBefore
}

func TestASentenceIsShownOnceWhileTheModelStillWrites(t *testing.T) {
	answer, shown := stream(t, llm.Chunk{Text: opened + "\n"}, llm.Chunk{Text: built + "\n"}, llm.Chunk{})
	if !slices.Equal(shown, []int{0, 1, 2}) || answer.Kept() != 2 {
		t.Errorf("shown %v, and kept %d", shown, answer.Kept())
	}
}

func TestWhatAModelRetractsIsNotInTheAnswer(t *testing.T) {
	if answer, _ := stream(t, llm.Chunk{Text: built + "\n"}, llm.Chunk{Retract: true, Text: opened}); answer.Prose() != opened {
		t.Errorf("got %q", answer.Prose())
	}
}

func TestASentenceThatWasCutOffIsNotShown(t *testing.T) {
	if answer, _ := stream(t, llm.Chunk{Text: opened + " The tunnel is closed", Cut: true}); answer.Prose() != opened || answer.LeftOut() > 0 {
		t.Errorf("got %q, and %d left out", answer.Prose(), answer.LeftOut())
	}
}

func TestAModelIsStoppedAtItsListOfReferences(t *testing.T) {
	if _, shown := stream(t, llm.Chunk{Text: opened + "\nReferences:\n[1] Bridges\n"}, llm.Chunk{Text: "[2] More bridges\n"}); len(shown) != 1 {
		t.Errorf("%d chunks were read", len(shown))
	}
}

func TestAPromptFitsTheTokensThatAreLeft(t *testing.T) {
	task := bridgeTask()
	task.Passages = slices.Repeat(task.Passages, 40)
	const left = 700
	model := llmtest.Script(opened)
	w := &Writer{Model: model, TokensLeft: func() int { return left }}
	outcome := w.Write(t.Context(), task)
	if request := model.Requests()[0]; llm.PromptTokens(request)+request.MaxTokens > left || !outcome.Answered {
		t.Errorf("a prompt of %d tokens and a reply of %d gave %+v", llm.PromptTokens(request), request.MaxTokens, outcome)
	}
}

func TestACancelledAnswerQuotesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w := &Writer{Model: llmtest.Func(func(context.Context, llm.Request) (llm.Chunk, error) { cancel(); return llm.Chunk{}, ctx.Err() })}
	if outcome := w.Write(ctx, bridgeTask()); outcome.Answered || w.Answer().Kept() > 0 {
		t.Errorf("%+v: %q", outcome, w.Answer().Prose())
	}
}

func TestWhenQuotationsFollowAnAnswer(t *testing.T) {
	const doubtful = opened + " A storm destroyed the footpath."
	for name, c := range map[string]struct {
		reply, instruction string
		billions           float64
		follow             bool
	}{
		"a confirmed answer":      {opened, "", 8, false},
		"a small model's":         {opened, "", 3, true},
		"a half confirmed one":    {doubtful, "", 8, true},
		"one of a form asked for": {doubtful, "One line only.", 3, false},
		"one that is quotations":  {"", "", 3, false},
	} {
		w := &Writer{Model: llmtest.Script(c.reply), Checkers: llmtest.WordCheckers(), Instruction: c.instruction}
		w.Write(t.Context(), bridgeTask())
		w.Conclude(t.Context(), bridgeTask(), Profile{llm.Info{Billions: c.billions}})
		if body := w.Answer().Body(); strings.Contains(body, "From the sources") != c.follow {
			t.Errorf("%s: %s", name, body)
		}
	}
}

func TestARefusalGetsTheClosestPassagesButShowsNoneAsAnAnswer(t *testing.T) {
	ctx := event.With(t.Context(), func(e event.Event) {
		if e.Kind == event.Sentence {
			t.Errorf("shown: %q", e.Text)
		}
	})
	w := &Writer{Model: llmtest.Script("The sources do not say.")}
	outcome := w.Write(ctx, bridgeTask())
	if w.Conclude(ctx, bridgeTask(), Profile{}); !outcome.Declined || w.Answer().Written() > 0 || !strings.Contains(w.Answer().Body(), opened) {
		t.Errorf("%+v: %s", outcome, w.Answer().Body())
	}
}

func TestALaterSectionDoesNotRepeatAnEarlierOne(t *testing.T) {
	for first, repeats := range map[Form]int{Summary: 2, Section: 1} {
		w, task := &Writer{Model: llmtest.Script(opened, opened+" "+built)}, bridgeTask()
		for _, task.Form = range []Form{first, Section} {
			w.Write(t.Context(), task)
		}
		if prose := w.Answer().Prose(); strings.Count(prose, opened) != repeats {
			t.Errorf("after form %d: %q", first, prose)
		}
	}
}

func TestOnlyOneLongDocumentIsSummarizedInParts(t *testing.T) {
	long := func(url string) passage.Passage {
		return passage.Passage{Doc: extract.Plain(strings.Repeat(source+"\n\n", 20), url), Text: opened}
	}
	for name, c := range map[string]struct {
		passages []passage.Passage
		chars    int
		parts    bool
	}{
		"long":  {[]passage.Passage{long("a")}, 1000, true},
		"short": {[]passage.Passage{long("a")}, 2000, false},
		"two":   {[]passage.Passage{long("a"), long("b")}, 1000, false},
	} {
		model := llmtest.Func(func(context.Context, llm.Request) (llm.Chunk, error) { return llm.Chunk{Text: opened}, nil })
		(&Writer{Model: model}).Summarize(t.Context(), Task{Question: "Summarise this.", Passages: c.passages}, c.chars)
		if calls := len(model.Requests()); calls == 0 || calls > 1 != c.parts {
			t.Errorf("%s: %d calls", name, calls)
		}
	}
}
