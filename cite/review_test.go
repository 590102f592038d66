package cite_test

import (
	"context"
	"slices"
	"testing"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/llm/llmtest"
)

func TestReview(t *testing.T) {
	const (
		loose  = "Yes." // unclear, whatever the weights
		german = "Die Brücke wurde im Jahr 1932 eröffnet."
		yes    = cite.Supported
		open   = cite.Unclear
	)
	for _, c := range []struct {
		name, text string
		billions   float64
		reply      string
		calls      int
		want       cite.Verdict
		fails      bool
	}{
		{"confirmed", loose, 8, `{"1":"no","2":"yes","3":"yes"}`, 1, yes, false},
		{"refused", loose, 0, `{"1":"no","2":"no","3":"yes"}`, 1, cite.Unsupported, false},
		{"a model that agrees to anything", loose, 8, `{"1":"yes","2":"yes","3":"yes"}`, 1, open, false},
		{"a model that denies everything", loose, 8, `{"1":"no","2":"no","3":"no"}`, 1, open, false},
		{"nonsense", loose, 8, `Perhaps.`, 1, open, true},
		{"a small model", loose, 1.7, "", 0, open, false},
		{"a small model and another language", german, 1.7, `{"1":"no","2":"yes","3":"yes"}`, 1, yes, false},
		{"another language is never emptied", german, 8, `{"1":"no","2":"no","3":"yes"}`, 1, open, false},
		{"nothing unclear", carries, 8, "", 0, yes, false},
		{"an objection by code", "The deck of the Orla Bridge is 503 feet in length.", 8, "", 0, open, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := llmtest.Script(c.reply)
			model.About.Billions = c.billions
			draft, _ := write(c.text + "\n\n" + opened)
			err := draft.Review(context.Background(), model)
			a := draft.Answer()
			if a.Sentences[0].Verdict != c.want || len(model.Requests()) != c.calls || (err != nil) != c.fails {
				t.Errorf("%+v after %d calls, with error %v", a.Sentences[0], len(model.Requests()), err)
			}
			if i := slices.IndexFunc(a.Sentences, func(s cite.Sentence) bool { return s.Verdict != cite.Unsupported }); a.Sentences[i].Lead != "" {
				t.Errorf("the answer opens with %q", a.Sentences[i].Lead)
			}
		})
	}
}
