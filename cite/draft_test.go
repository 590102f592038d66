package cite_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/event"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/llmtest"
	"github.com/forage/forage/passage"
)

const (
	opened  = "The Orla Bridge opened in 1932."
	carries = "The bridge carries 1.2 million cars a week."
	ferry   = "A ferry still crosses the river in summer."
	wrong   = "The mayor paid 77 million for gold paint."
)

func dossier() *cite.Dossier {
	doc := func(url, title, words string) passage.Passage {
		d := extract.Plain(words, url)
		d.Title = title
		return passage.Passage{Doc: d, Text: words}
	}
	passages := []passage.Passage{
		doc("https://a.test/bridge", "A history of the Orla Bridge", opened+" "+carries+" It was designed by Ines Valk. The deck is 503 metres long."),
		doc("https://b.test/ferry", "Ferries", ferry+" Tickets are sold at https://b.test/buy all year.\nRoute | Minutes\nNorth Quay | 12\nSouth Quay | 25"),
		doc("https://c.test/api", "API", "The first toll is in tolls[1] and the free one in a[0].\nfor t in tolls:\n    print(t)"),
	}
	passages[0].Doc.Published = time.Date(2021, 3, 9, 0, 0, 0, 0, time.UTC)
	return cite.NewDossier("When did the Orla Bridge open?", []*extract.Document{extract.Plain("Unused.", "https://d.test/")}, passages)
}

// write returns a closed draft and the Markdown of its events.
func write(pieces ...string) (*cite.Draft, string) {
	var streamed strings.Builder
	draft := dossier().DraftWith(event.With(context.Background(), func(e event.Event) { streamed.WriteString(e.Markdown) }), llm.Checkers{English: llmtest.WordCheckers().English})
	for _, piece := range pieces {
		draft.Write(piece)
	}
	draft.Close()
	return draft, streamed.String()
}

var citation = regexp.MustCompile(`\[\[(\d+)\]\]\(https://(\w)\.test[^)]*\)`)

// short writes a citation of source 1, on a.test, as <1a>.
func short(markdown string) string { return citation.ReplaceAllString(markdown, "<$1$2>") }

var drafts = []struct {
	name, text, want string
	leftOut          int
}{
	{"a forgotten marker", opened, opened + " <1a>", 0},
	{"a wrong marker", "The Orla Bridge opened in 1932 [2].", opened + " <1a>", 0},
	{"numbers follow first citation", ferry + " [2] " + opened + "[1]", ferry + " <1b> " + opened + " <2a>", 0},
	{"two passages", "The Orla Bridge opened in 1932, and a ferry still crosses the river in summer.", "The Orla Bridge opened in 1932, and a ferry still crosses the river in summer. <1a> <2b>", 0},
	{"one stray word earns no citation", "The bridge carries 1.2 million cars a week in summer.", "The bridge carries 1.2 million cars a week in summer. <1a>", 0},
	{"left out", opened + " " + wrong + " " + carries, opened + " <1a> " + carries + " <1a>", 1},
	{"a changed copy", "The Orla Bridge opened in 503.", "", 1},
	{"the date of a source", "A history of the Orla Bridge was published in March 2021.", "A history of the Orla Bridge was published in March 2021. <1a>", 0},
	{"frames", "Answer: According to the sources, the Orla Bridge opened in 1932. Source [2] states that a ferry still crosses the river in summer, as stated in [2].", opened + " <1a> " + ferry + " <2b>", 0},
	{"chatter", "Sure! Here is a short answer:\n\n" + opened + " The sources are [1] and [2]. Today is 2 May 2031. I hope this helps! Would you like to know more?", opened + " <1a>", 0},
	{"echoes", "Sources:\n[1] A history of the Orla Bridge (2021-03-09)\nQuestion: When did the Orla Bridge open?\nA history of the Orla Bridge\n[2] Ferries: " + ferry, ferry + " <1b>", 0},
	{"its own references", opened + "\n\n**References:**\n1. Valk, I. (1950). Bridges.\n[2]: https://x.test", opened + " <1a>", 0},
	{"repeats", opened + " " + opened + " Also, the Orla Bridge opened in 1932.", opened + " <1a>", 0},
	{"links and images", "The [Orla Bridge](https://x.test/a_(b)) opened in 1932 (https://x.test/c). ![map](https://x.test/m.png)", opened + " <1a>", 0},
	{"html", "<p>The <b>Orla Bridge</b> opened in 1932.<script>alert(1)</script></p>", opened + " <1a>", 0},
	{"an address from a source", "Tickets are sold at https://b.test/buy all year.", "Tickets are sold at `https://b.test/buy` all year. <1b>", 0},
	{"an invented address", "Tickets are sold at https://x.test/buy all year.", "", 1},
	{"bold", "The **Orla Bridge** opened in *1932*. **" + carries + " " + ferry + "**", "The **Orla Bridge** opened in 1932. <1a> **" + carries + "** <1a> **" + ferry + "** <2b>", 0},
	{"a link that only names its source", "The Orla Bridge opened in _1932_ [here](<https://x.test/a b> 'A title').", opened + " <1a>", 0},
	{"indexes", "The first toll is in `tolls[1]` and the free one in a[0] [3].", "The first toll is in `tolls[1]` and the free one in a\\[0\\]. <1c>", 0},
	{"code", "```python\nfor t in tolls:\n  print(t)\n```\n```\nrm -rf tolls\n```", "```python\nfor t in tolls:\n  print(t)\n```\n<1c>\n\n```\nrm -rf tolls\n```\n*(model's own)*", 0},
	{"a wrapped answer", "```markdown\n" + opened + "\n```", opened + " <1a>", 0},
	{"lists", "1. " + wrong + "\n2. " + opened + "\n   * " + carries + "\n3) " + ferry, "1. " + opened + " <1a>\n   - " + carries + " <1a>\n2. " + ferry + " <2b>", 1},
	{"a lead passes on", "## Key Findings\n- " + wrong + " " + opened, "## Key Findings\n\n- " + opened + " <1a>", 1},
	{"empty sections", "# Summary\n" + opened + "\n## Cost\n" + wrong + "\nThe main reasons are:\n", "## Summary\n\n" + opened + " <1a>", 1},
	{"a lead-in", "Key facts:\n- " + opened, "Key facts:\n\n- " + opened + " <1a>", 0},
	{"advice that leads into code", opened + "\n\nTo see each toll, you can run:\n```\nshow tolls\n```", opened + " <1a>\n\nTo see each toll, you can run: *(model's own)*\n\n```\nshow tolls\n```\n*(model's own)*", 0},
	{"advice that leads into nothing", opened + "\n\nTo see each toll, you can run:\n- " + wrong, opened + " <1a>", 1},
	{"advice whose list is left out", "To see each toll, you can run:\n- " + wrong + "\n\n" + opened, opened + " <1a>", 1},
	{"a label whose items are left out", "- Costs:\n  - " + wrong + "\n- Dates:\n  - " + opened, "- Dates:\n  - " + opened + " <1a>", 1},
	{"headings that smuggle", "## The 1871 Bridge\n" + opened + "\n## Ferries\n" + ferry + "\n## Napoleon's bridge\n" + carries, opened + " <1a>\n\n## Ferries\n\n" + ferry + " <2b>\n\n---\n\n" + carries + " <1a>", 0},
	{"everyday headings", "## Crossing\n" + ferry + "\n## Upkeep\n" + opened, "## Crossing\n\n" + ferry + " <1b>\n\n## Upkeep\n\n" + opened + " <2a>", 0},
	{"a table", "| Route | Minutes |\n|---|--:|\n| North Quay | 52 |\n| South Quay | 25 [2] |\n", "| Route | Minutes |\n| --- | --- |\n| South Quay | 25 <1b> |", 1},
	{"a header with an invented name", "| Route | Minutes by Napoleon |\n|---|---|\n| North Quay | n/a |\n", "| Route | … |\n| --- | --- |\n| North Quay | n/a *(model's own)* |", 0},
	{"an empty row with an invented name", "| Route | Minutes |\n|---|---|\n| Quay of Napoleon | n/a |\n", "", 1},
	{"a repeated and an empty row", "| Route | Minutes |\n|---|---|\n| South Quay | 25\n| South Quay | 25 |\n| | |\n", "| Route | Minutes |\n| --- | --- |\n| South Quay | 25 <1b> |", 0},
	{"a row with no header", "| South Quay | 25 |\n\n" + opened, "- South Quay | 25 <1b>\n\n" + opened + " <2a>", 0},
	{"a lead-in that smuggles", "The steps of Napoleon follow:\n- " + ferry, "- " + ferry + " <1b>", 1},
	{"a lead-in that is the answer", "A ferry still crosses the river in summer, as follows:\n- " + opened, "A ferry still crosses the river in summer, as follows: <1b>\n\n- " + opened + " <2a>", 0},
	{"code that is repeated", "```\nshow tolls\n```\n```\nshow tolls\n```", "```\nshow tolls\n```\n*(model's own)*", 0},
	{"code that differs from its source", "```\nfor t in fares:\n\n    print(t)\n```", "```\nfor t in fares:\n\n    print(t)\n```\n*(model's own)*", 0},
	{"a fact after a remark on the sources", "The sources do not give the toll, but the mayor stole it last winter.", "The sources do not give the toll. *(model's own)*", 1},
	{"text after the closing line", opened + "\nMissing: none\n" + ferry, opened + " <1a>", 0},
	{"the question again", "When did the Orla Bridge open? " + opened, opened + " <1a>", 0},
	{"however", opened + " " + wrong + " However, a ferry still crosses the river in summer.", opened + " <1a> " + ferry + " <2b>", 1},
	{"an orphaned pronoun", ferry + " The Orla Bridge cost 99 pounds. It was designed by Ines Valk.", ferry + " <1b> \\[…\\] It was designed by Ines Valk. <2a> *(unclear)*", 1},
	{"a pronoun that keeps its meaning", opened + " It cost 99 pounds. It was designed by Ines Valk.", opened + " <1a> It was designed by Ines Valk. <1a>", 1},
	{"a bare answer", "1932.", "1932\\. <1a>", 0},
	{"a bare answer to something else", "North Quay", "North Quay <1b> *(unclear)*", 0},
	{"a bare yes", "Yes.", "Yes. <1a> *(unclear)*", 0},
	{"yes and its reason", "Yes. " + opened, "Yes. " + opened + " <1a>", 0},
	{"another language", "Die Brücke wurde im Jahr 1932 eröffnet.", "Die Brücke wurde im Jahr 1932 eröffnet. <1a> *(unclear)*", 0},
	{"another script", "这座桥于1932年开通。渡轮夏天仍在运行[2]。", "这座桥于1932年开通。 <1a> *(unclear)* 渡轮夏天仍在运行。 <2b> *(unclear)*", 0},
}

func TestDraft(t *testing.T) {
	for _, c := range drafts {
		t.Run(c.name, func(t *testing.T) {
			draft, streamed := write(c.text)
			a := draft.Answer()
			if got := short(a.Body()); got != c.want || a.LeftOut() != c.leftOut {
				t.Errorf("got %q with %d left out\nwant %q with %d\n%+v", got, a.LeftOut(), c.want, c.leftOut, a.Sentences)
			}
			if streamed != a.Body() {
				t.Errorf("streamed %q, but the body is %q", streamed, a.Body())
			}
		})
	}
}

func TestMarkersInEverySpellingAndPlace(t *testing.T) {
	for _, marker := range []string{
		"[1]", "[1, 2]", "[1][2]", "[1], [3]", "[^1]", "【1】", "【1†source】", "(Source 1)", "(Sources: 1 and 2)", "[Source 1]", "[1-3]",
		"[99]", "[[1]](https://x.test)", "[1](https://x.test)", "([1])", "<sup>1</sup>", "[source](https://x.test)",
	} {
		for _, form := range []string{"%s @. %s.", "%s@. %s.", "%s. @ %s.", "%s.@ %s.", "@ %s. %s.", "%s. @. %s.", "%s. %s. @"} {
			text := strings.Replace(strings.Replace(strings.Replace(form, "%s", opened[:len(opened)-1], 1), "%s", carries[:len(carries)-1], 1), "@", marker, 1)
			if _, got := write(text); short(got) != opened+" <1a> "+carries+" <1a>" {
				t.Errorf("%q gave %q", text, short(got))
			}
		}
	}
}

func TestSentencesPassWhileTheModelWrites(t *testing.T) {
	draft := dossier().Draft(context.Background())
	draft.Write("- The Orla Bridge opened in 1932 [1]. The bridge ")
	if n := draft.Answer().Kept(); n != 1 {
		t.Errorf("%d sentences so far, want 1", n)
	}
}

func TestCutDropsWhatIsUnfinished(t *testing.T) {
	for tail, want := range map[string]int{
		" The bridge carries": 1, " The bridge carries 1.": 1, " The": 1, " [": 1, " " + carries: 2, " " + carries + " [1": 2, "\n- A ferry": 1,
		"\n```\nfor t in tolls:\n": 1, "\n| Route | Minutes |\n|-|-|\n| South Quay | 2": 1, "\n| Route | Minutes |\n|-|-|\n| South Quay | 25 |": 2,
	} {
		draft := dossier().Draft(context.Background())
		draft.Write(opened + tail)
		draft.Cut()
		draft.Close()
		if a := draft.Answer(); a.Kept() != want || a.LeftOut() > 0 {
			t.Errorf("cut after %q: %q", tail, a.Markdown())
		}
	}
}

func TestDoneAndDeclined(t *testing.T) {
	for text, want := range map[string][2]bool{
		opened + " " + carries:                   {false, false},
		strings.Repeat(opened+" "+wrong+" ", 3):  {true, false},
		opened + "\n## Sources\n[1] Some page\n": {true, false},
		opened + "\nSources:\n[1] " + strings.TrimSuffix(carries, ".") + " over the river, it is said.\n": {false, false},
		opened + "\n## Sources of traffic\n": {false, false},
		"Missing: " + strings.TrimSuffix(opened, ".") + ", as the first source says quite plainly in its very first line.": {false, false},
		"The sources do not say.":                             {false, true},
		"The provided text doesn't mention when it was sold.": {false, true},
		"The evidence does not support a link to the tolls.":  {false, false},
	} {
		draft, _ := write(text)
		if got := [2]bool{draft.Done(), draft.Declined()}; got != want || draft.Declined() && draft.Answer().Count(cite.Own) != 1 {
			t.Errorf("%q: done and declined are %v, want %v", text, got, want)
		}
	}
}

func TestUncitedSourcesComeLast(t *testing.T) {
	draft, _ := write(ferry)
	a := draft.Answer()
	var urls []string
	for _, s := range a.Sources {
		urls = append(urls, s.URL)
	}
	if want := []string{"https://b.test/ferry", "https://a.test/bridge", "https://c.test/api", "https://d.test/"}; !slices.Equal(urls, want) {
		t.Errorf("sources %v, want %v", urls, want)
	}
	if a.Evidence[0].Source != 2 || a.Evidence[1].Source != 1 {
		t.Errorf("the evidence was not renumbered: %+v", a.Evidence)
	}
}
