package judge

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const page = `Harbour Lines bought Tessel Marine from Anna Roos in 2014 for $1.2 million. The firm employs 340 people and runs twelve ships.
Its profit rose by 8% after the sale. The ships do not carry cars. The longest route is 95 km. The deck was at -5 °C.
Anna Roos and Piet Maas founded the World Ferry Council on 4 March 1999. The council has 1,234,567 members.
Lena Berg won the regatta in 1990. She won it again in 1992. In 1995 the regatta went to Omar Said, who won by a length.
The fleet runs go1.22 and was rebuilt in 2019–20. Tessel joined the Big Ten league of ports last spring, with 12 votes.
Norway has 5 ferries. Sweden has 9 ferries.`

func TestJudge(t *testing.T) {
	t.Parallel() // they share the cache of words
	corpus := NewCorpus([]Passage{{Text: page}})
	for want, claims := range map[Verdict][]string{
		Supported: {
			"Harbour Lines bought Tessel Marine for $1,200,000 in 2014.",
			"In 2014, Harbour Lines purchased Tessel Marine for 1.2 million dollars.",
			"The company runs 12 ships.",
			"Profit increased by 8 percent after the sale.",
			"The ships don't carry cars.",
			"The longest route is 95 kilometres.",
			"Piet Maas and Anna Roos founded the WFC on March 4, 1999.",
			"The council has about 1.2 million members.",
			"Omar Said won the regatta in 1995.",
			"The fleet runs Go 1.22.",
			"Lena Berg won the regatta in 1992.",
		},
		Unclear: {
			"Norway and Sweden have 14 ferries in total.",
			"Harbour Lines kaufte Tessel Marine im Jahr 2014 für 1,2 Millionen Dollar.",
			"The deck was at 5 °C.",
			"The council employs cars.",
			"Cars are not employed by the firm.",
		},
		Unsupported: {
			"Harbour Lines bought Tessel Marine from Anna Roos in 2014 for $1.3 million.",
			"Harbour Lines bought Tessel Marine from Anna Roos in 2014 for $1.2 billion.",
			"Harbour Lines bought Tessel Marine from Anna Roos in 1999 for $1.2 million.",
			"Harbour Lines bought Tessel Marine from Piet Maas in 2014 for $1.2 million.",
			"Tessel Marine bought Harbour Lines from Anna Roos in 2014 for $1.2 million.",
			"Harbour Lines bought Tessel Marine from Siemens.",
			"Tessel joined the Big 12 league of ports last spring.",
			"Its profit fell by 8% after the sale.",
			"The ships carry cars.",
			"The firm never employs 340 people and runs twelve ships.",
			"The longest route is 95 miles.",
			"Anna Roos and Piet Maas founded the World Ferry Council on 4 June 1999.",
			"Norway has 9 ferries.",
			"Harbour Lines kaufte Tessel Marine im Jahr 1871.",
			"Penguins enjoy warm porridge.",
			"",
		},
	} {
		for _, claim := range claims {
			f := corpus.Judge(Claim{Text: claim})
			if f.Verdict != want || (f.Score >= 0.5) != (want == Supported) || (f.Score < 0.2) != (want == Unsupported) {
				t.Errorf("%q is %s (%.2f, %s), want %s", claim, f.Verdict, f.Score, f.Reason, want)
			}
		}
	}
}

func TestTheQuestionIsNoEvidence(t *testing.T) {
	corpus := NewCorpus([]Passage{{Text: "The harbour froze over in January. Skaters crossed it."}})
	for claim, want := range map[string]Verdict{
		"The harbour froze over in January 1963.": Unclear,
		"Why ships sank in 1963 is the storm.":    Unsupported,
	} {
		if f := corpus.Judge(Claim{Text: claim, Question: "Why did ships sink in the storm of 1963?"}); f.Verdict != want {
			t.Errorf("%q is %s, want %s", claim, f.Verdict, want)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	t.Parallel() // they share the cache of words
	for _, c := range []struct{ evidence, right, wrong string }{
		{"这座大桥于1932年开通，每周通行120万辆汽车。渡轮在冬天不运行。", "这座大桥每周通行1200000辆汽车。", "渡轮在冬天运行。"},
		{"Die Brücke wurde 1932 eröffnet und ist 1.250 Meter lang. Sie ist nicht aus Stahl.", "Die Brücke ist 1250 Meter lang.", "Sie ist aus Stahl."},
		{"Мост был открыт в 1932 году после долгого строительства.", "Мост открыт в 1932 году.", "Мост был открыт в 1933 году."},
	} {
		corpus := NewCorpus([]Passage{{Text: c.evidence}})
		if f := corpus.Judge(Claim{Text: c.right}); f.Verdict != Supported {
			t.Errorf("%q is %s: %s", c.right, f.Verdict, f.Reason)
		}
		if f := corpus.Judge(Claim{Text: c.wrong}); f.Verdict == Supported {
			t.Errorf("%q passed", c.wrong)
		}
	}
}

func TestABareNameMustStandWhereTheAnswerWould(t *testing.T) {
	corpus := NewCorpus([]Passage{{Text: "In Norway, after a summer of work, the Orla Bridge was designed by Ines Valk."}})
	for _, c := range []struct {
		question, answer string
		want             Verdict
	}{
		{"Who designed the Orla Bridge?", "Ines Valk", Supported},
		{"Who designed the Orla Bridge?", "Norway", Unclear},
		{"Who designed the Orla Bridge?", "The Orla Bridge.", Unclear},
		{"Was the Orla Bridge designed by Ines Valk or Tom Reed?", "Ines Valk", Supported},
	} {
		if f := corpus.Judge(Claim{Text: c.answer, Question: c.question, Alone: true}); f.Verdict != c.want {
			t.Errorf("%s %s is %s: %s", c.question, c.answer, f.Verdict, f.Reason)
		}
	}
}

func TestARestatedQuestionMustBeBackedNearItsName(t *testing.T) {
	corpus := NewCorpus([]Passage{
		{Text: "Dunmore, the bakery chain, opened a winter market in the middle of June. Shoppers queued early. The bakery chain Orla opened late in June."},
		{Text: "The Harbour Club held its yearly regatta on Sunday, in heavy rain."},
		{Text: "At a school regatta long ago, the winner was Omar Said."},
	})
	const market, regatta = "Which bakery chain opened a winter market in the middle of June?", "The Harbour Club held its yearly regatta on Sunday. Who was the regatta's winner?"
	for _, c := range []struct {
		question, answer string
		want             Verdict
	}{
		{market, "The bakery chain that opened a winter market in the middle of June is Dunmore.", Supported},
		{market, "The bakery chain that opened a winter market in the middle of June is Orla.", Unclear},
		{market, "Orla opened late in June.", Supported}, // it does not pose as the answer
		{regatta, "The regatta's winner was Omar Said.", Unclear},
		{"Who was the winner of the school regatta?", "The regatta's winner was Omar Said.", Supported},
	} {
		if f := corpus.Judge(Claim{Text: c.answer, Question: c.question}); f.Verdict != c.want {
			t.Errorf("%s %s is %s: %s", c.question, c.answer, f.Verdict, f.Reason)
		}
	}
}

// checkFinding holds for any claim and evidence.
func checkFinding(t *testing.T, claim, evidence string) {
	corpus := NewCorpus([]Passage{{Text: evidence}})
	found := corpus.Judge(Claim{Text: claim, Question: "Which ship is in the square?", Alone: true, Strict: true})
	if !(found.Score >= 0 && found.Score <= 1) || found.Verdict == Supported && len(found.Backing) == 0 {
		t.Errorf("%q against %q: %+v", claim, evidence, found)
	}
	for _, b := range found.Backing {
		if !strings.Contains(evidence, b.Quote) {
			t.Errorf("%q is no quotation of %q", b.Quote, evidence)
		}
	}
	corpus.Admits(claim, "")
}

func TestAnyWords(t *testing.T) {
	t.Parallel() // they share the cache of words
	words := strings.Fields(`ship Ship Anna Roos Roos's WHO U.S. the The not No. never nor and one twenty five million per cent % $ ° C -5 0 12 200 1,200 1.20
		2019 2019-07-23 1.2.3 5m 5x 3rd 99999999999999999999 ½ ５ 万 不 桥梁 May March , . : ( | ' more less total square km go1.22 ́ \xff`)
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) (list []string) {
		for range random.IntN(n) {
			list = append(list, words[random.IntN(len(words))], []string{" ", " ", " ", "", "\n"}[random.IntN(5)])
		}
		return list
	}
	for range 5000 {
		shared := strings.Join(some(6), "")
		checkFinding(t, strings.Join(some(3), "")+shared, strings.Join(some(3), "")+shared+strings.Join(some(8), ""))
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("The firm runs 12 ships at -5 °C, not 1 200 000.", page)
	f.Add("2019-07-23 No. 1 $5m 120万", "2019-13- 1.2.3 ５ ½")
	f.Fuzz(checkFinding)
}

func BenchmarkPage(b *testing.B) {
	long := strings.Repeat(page+"\n", 15)
	b.SetBytes(int64(len(long)))
	for b.Loop() {
		NewCorpus([]Passage{{Text: long}}).Judge(Claim{Text: "In 2014, Harbour Lines purchased Tessel Marine for 1.2 million dollars."})
	}
}
