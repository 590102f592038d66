package judge

import (
	"strings"
	"testing"
)

func TestAnInventedClauseIsUnclear(t *testing.T) {
	const ferry = "The night ferry to the islands is run by a crew of local sailors from the old harbour."
	for _, c := range []struct{ evidence, clause string }{
		{ferry, ", who were badly paid and rarely thanked"},
		{ferry, " who grumble about wages"},
		{ferry, " and offers splendid warm meals"},
		{ferry, " (a costly mistake)"},
		{ferry, "; tickets sell out quickly"},
		{"Die alte Fähre bringt jeden Morgen Pendler und Waren über den breiten Fluss in die Stadt.", ", obwohl der Kapitän ständig schimpft"},
		{"Старый паром каждое утро перевозит рабочих и грузы через широкую реку в город.", ", хотя капитан постоянно ворчит"},
		{"这艘老渡轮每天早晨把工人和货物运过宽阔的河流送到城里。", "，船长总是抱怨薪水太低"},
	} {
		corpus := NewCorpus([]Passage{{Text: c.evidence}})
		f := corpus.Judge(Claim{Text: strings.TrimRight(c.evidence, ".。") + c.clause})
		if f.Verdict != Unclear || !f.Open || !strings.Contains(f.Reason, strings.Trim(c.clause, ",;，() ")) {
			t.Errorf("with %q it is %s: %s", c.clause, f.Verdict, f.Reason)
		}
	}
}

func TestClausesOfADraft(t *testing.T) {
	corpus := NewCorpus([]Passage{
		{Text: "When the last bell rings at the harbour gate, the night ferry leaves the northern pier. It does not wait for late passengers to board."},
		{Text: "The islands have few shops. Winters are long. Most visitors come in summer. Storms are common. Travel costs have risen."},
	})
	const leaves = "When the last bell rings at the harbour gate, the night ferry leaves the northern pier"
	for claim, want := range map[string][2]Verdict{ // for any claim, and for a draft's
		leaves + ", and most visitors come in summer.":          {Supported, Supported},
		leaves + ", according to the sources.":                  {Supported, Supported},
		leaves + ", so it does not wait for late passengers.":   {Supported, Supported},
		"Evening routine: " + strings.ToLower(leaves) + ".":     {Supported, Supported},
		leaves + ", making summer travel cheaper for visitors.": {Supported, Unclear},
		leaves + ", ensuring that every passenger has boarded.": {Supported, Unclear},
	} {
		for i, strict := range []bool{false, true} {
			if f := corpus.Judge(Claim{Text: claim, Strict: strict}); f.Verdict != want[i] {
				t.Errorf("%q, strict %t, is %s: %s", claim, strict, f.Verdict, f.Reason)
			}
		}
	}
}
