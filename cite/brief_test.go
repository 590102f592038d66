package cite_test

import (
	"strings"
	"testing"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

func TestAQuotationOpensWithItsBestPart(t *testing.T) {
	filler := strings.TrimSpace(strings.Repeat("Boats pass below. ", 25))
	under := func(kind extract.BlockKind, context string, lines ...string) (blocks []extract.Block) {
		for _, line := range lines {
			blocks = append(blocks, extract.Block{Kind: kind, Text: line, Context: context})
		}
		return blocks
	}
	const header = "Route | Fare"
	routes := under(extract.Row, header, "North Quay | 2 by ferry", "South Quay | 3 by ferry", "Mill | free")
	for _, c := range []struct {
		name, question, above, best, want string
		blocks                            []extract.Block
	}{
		{
			"the row that is named", "What does South Quay cost?", header, "South Quay | 3 by ferry",
			"> | Route | Fare |\n> | --- | --- |\n> | South Quay | 3 by ferry <1a> |", routes,
		},
		{
			"rows that bear, best first", "Where does the ferry go?", header, "South Quay | 3 by ferry",
			"> | Route | Fare |\n> | --- | --- |\n> | South Quay | 3 by ferry |\n> | North Quay | 2 by ferry <1a> |", routes,
		},
		{
			"a table after its lead-in", "What are the prices?", "The prices:\n" + header, "The prices:",
			"> The prices:\n> \n> | Route | Fare |\n> | --- | --- |\n> | North Quay | 2 by ferry <1a> |", routes[:1],
		},
		{
			"empty, extra and marked-up cells", "Mill", " | Fare", "Mill | a|b | <b>",
			"> |  | Fare |  |\n> | --- | --- | --- |\n> | Mill | a\\|b | \\<b> <1a> |", under(extract.Row, " | Fare", "Mill | a|b | <b>"),
		},
		{"a row with no header", "Mill", "", "Mill | free", "> Mill | free <1a>", under(extract.Row, "", "Mill | free")},
		{
			"an item of a long list", "Are dogs allowed?", "Rules:", "Dogs ride free.",
			"> Rules:\n> - Dogs ride free. <1a>", under(extract.Item, "Rules:", filler, "Dogs ride free."),
		},
		{
			"code after a long paragraph", "How do I book?", filler + " Run this:", "ferry book",
			"> Run this:\n> ```\n> ferry book\n> ```\n> <1a>", under(extract.Code, "", "ferry book"),
		},
	} {
		words := c.above
		for _, block := range c.blocks {
			words += "\n" + block.Text
		}
		doc := &extract.Document{URL: "https://a.test/", Blocks: c.blocks}
		brief := cite.NewDossier(c.question, nil, []passage.Passage{{Doc: doc, Text: words, Best: c.best}}).Brief()
		if got := short(brief.Markdown()); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestNothingUnrelatedFollowsAFullAnswer(t *testing.T) {
	doc := &extract.Document{URL: "https://a.test/"}
	brief := cite.NewDossier("Is there a toll?", nil, []passage.Passage{
		{Doc: doc, Text: "There is no toll."}, {Doc: doc, Text: "Gulls nest under the bridge in spring."},
	}).Brief()
	if got := short(brief.Markdown()); got != "> There is no toll. <1a>" {
		t.Errorf("got %q", got)
	}
}
