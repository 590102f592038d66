package answer

import (
	"testing"

	"github.com/forage/forage/llm"
)

func TestWhatAModelIsGiven(t *testing.T) {
	for name, c := range map[string]struct {
		info                    llm.Info
		evidence, result, reply int
	}{
		"unknown":        {llm.Info{}, 4000, 4000, 600},
		"slow":           {llm.Info{ReadRate: 10, WriteRate: 3}, 2000, 2000, 240},
		"quick":          {llm.Info{ReadRate: 100, WriteRate: 30}, 7000, 7000, 600},
		"quick and tiny": {llm.Info{ReadRate: 500, WriteRate: 30, Billions: 0.4}, 4000, 2000, 600},
		"in the cloud":   {llm.Info{Cloud: true, Window: 128000}, 32000, 32000, 1500},
		"a small window": {llm.Info{Cloud: true, Window: 2100}, 3500, 3500, 700},
	} {
		p := Profile{c.info}
		if p.EvidenceChars(nil) != c.evidence || p.ResultChars(nil) != c.result || p.replyTokens() != c.reply {
			t.Errorf("%s: %d characters of evidence, %d of a result, %d tokens", name, p.EvidenceChars(nil), p.ResultChars(nil), p.replyTokens())
		}
	}
}
