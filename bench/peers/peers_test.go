package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/measure"
)

func TestSentencesKeepTheirCitations(t *testing.T) {
	r := report{Numbered: map[string]string{"1": "http://a/1", "2": "http://a/2"}, Markdown: `# Skerry
- The **tower** is tall ([Lee, 2020](http://a/1)). According to [2] and [1], it is red.
See [the keeper's log](http://a/2). It leans. [1, 9]

## References
- http://a/1`}
	want := []sentence{
		{Text: "Skerry"},
		{Text: "The tower is tall.", Cites: []string{"http://a/1"}},
		{Text: "it is red.", Cites: []string{"http://a/2", "http://a/1"}},
		{Text: "See the keeper's log.", Cites: []string{"http://a/2"}},
		{Text: "It leans.", Cites: []string{"http://a/1", ""}},
	}
	if got := r.sentences(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestWindowCentresOnTheMatch(t *testing.T) {
	for _, c := range []struct{ page, want string }{
		{"a b c d Red tower, e f g", "d Red tower, e"},
		{"the the the the the x y z tower", "x y z tower"},
		{"a b c d e f", "a b c d"},
		{"short", "short"},
		{"", ""},
	} {
		if got := window(c.page, "The red tower.", 4); got != c.want {
			t.Errorf("in %q: got %q, want %q", c.page, got, c.want)
		}
	}
}

func TestPremisesAreWholeSentences(t *testing.T) {
	got := premises("Gulls nest here. The tower is red. It leans. Boats pass it.\nSeals do too.", "The red tower leans.")
	if want := []string{"The tower is red.", "Gulls nest here. The tower is red. It leans."}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestProxyCountsAReplyThatWasCutOff(t *testing.T) {
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Options map[string]int }
		_ = json.NewDecoder(r.Body).Decode(&request)
		switch fmt.Sprint(request.Options) {
		case "map[num_ctx:512 num_predict:1]":
			fmt.Fprintln(w, `{"done":true,"prompt_eval_count":70,"eval_count":1}`)
		case "map[num_ctx:512 num_predict:9]":
			fmt.Fprint(w, "{}\n{}\n{}\n")
		default:
			t.Errorf("options are %v", request.Options)
		}
	}))
	defer ollama.Close()
	p := &proxy{ollama: ollama.URL, window: 512}
	p.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/api/chat", strings.NewReader(`{"messages":[{"content":"Why?"}],"options":{"num_ctx":4,"num_predict":9}}`)))
	if calls, err := p.finish(t.Context()); err != nil || len(calls) != 1 || calls[0].Prompt != 70 || calls[0].Output != 3 || calls[0].Sent != 4 {
		t.Errorf("got %+v, %v; want one call of 70 and 3 tokens, and 4 bytes", calls, err)
	}
}

func TestSystemsAreComparedOnTheSameQuestions(t *testing.T) {
	q := &dataset.Question{Answers: []string{"red"}, Pages: []dataset.Page{{Title: "Skerry", Text: "The tower is red."}}}
	run := func(system, question string, seconds float64, markdown string) scored {
		s := read(result{
			System: system, Setting: map[string]string{"gpt-researcher": wholePages}[system], Question: question, Cost: measure.Cost{Seconds: seconds, Capped: markdown == ""},
			Calls: []call{{Prompt: 1200}}, Pages: map[string]int{"a": 0}, report: report{Markdown: markdown, Numbered: map[string]string{"1": "a"}},
		}, q)
		s.tally(map[pair]string{{"The tower is red.", "Its tower is red."}: "entailment", {"Skerry. The tower is red.", "Its tower is red."}: "neutral"})
		return s
	}
	rows := compare(new(options).systems(), []scored{
		run("forage", "1", 10, "Its tower is red [1]. It has no such page [7]. It cites nothing here."),
		run("forage", "2", 20, "It is blue."),
		run("gpt-researcher", "1", 480, ""),
	})
	var tables strings.Builder
	printTables(&tables, rows)
	for _, want := range []string{"| forage | 1 | 10 |", "| forage, every run | 2 | 15 (10–20) |", "| gpt-researcher, whole pages | 1 | ≥ 480 |", "| 1 of 1 | 1 | 2 of 3 | 1 of 2, 50% (9–91) |"} {
		if !strings.Contains(tables.String(), want) {
			t.Errorf("no %q in%s", want, &tables)
		}
	}
	svg := string(chart(rows))
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Count(svg, "<rect") != 6 {
		t.Errorf("want six bars, got %v in %s", err, svg)
	}
}
