package llm_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/forage/forage/llm"
)

type plan struct{ Queries []string }

func ExampleDecodeJSON() {
	var p struct{ Queries []string }
	err := llm.DecodeJSON("Sure! Here it is:\n```json\n{'queries': ['tides', 'moon',]}\n```", &p)
	fmt.Println(p.Queries, err)
	// Output: [tides moon] <nil>
}

func TestDecodeJSONMendsWhatModelsWrite(t *testing.T) {
	for _, reply := range []string{
		`{"queries":["a","b}"]}`,
		`As in [1] and {topic}: {"queries":["a","b}"]} I hope that helps {you}.`,
		`{queries: ['a', 'b}'],}`,
		`{"queries":["a","b}"]}; {"queries":["c"]}`,
		`{"queries":["a","b}"`,
		"```json\n{\"queries\":[\"a\",\"b}\"]\n```\nThat's all.",
	} {
		var p plan
		if err := llm.DecodeJSON(reply, &p); err != nil || !slices.Equal(p.Queries, []string{"a", "b}"}) {
			t.Errorf("%s: got %q, %v", reply, p.Queries, err)
		}
	}
}

func TestDecodeJSONLeavesTheValueAloneOnFailure(t *testing.T) {
	for _, reply := range []string{"", "null", "I cannot [sorry].", `{"queries":["a",2]}`, strings.Repeat("[", 5000), `{"queries":[` + strings.Repeat(`"a" `, 50_000), strings.Repeat(" ", 2<<20)} {
		p := plan{[]string{"kept"}}
		if err := llm.DecodeJSON(reply, &p); err == nil || !slices.Equal(p.Queries, []string{"kept"}) {
			t.Errorf("%.20s: got %q, %v", reply, p.Queries, err)
		}
	}
}

func TestDecodeJSONFindsAnyObjectInProse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(rapid.String(), rapid.SliceOf(rapid.String())).Draw(t, "object")
		data, _ := json.Marshal(want)
		var got map[string][]string
		err := llm.DecodeJSON(rapid.StringMatching(`[a-z :'"\n]*`).Draw(t, "before")+string(data)+rapid.String().Draw(t, "after"), &got)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func FuzzDecodeJSON(f *testing.F) {
	f.Add(`so {'a': [1, "x\"`)
	f.Fuzz(func(t *testing.T, reply string) {
		var v map[string]any
		if err := llm.DecodeJSON(reply, &v); (err == nil) != (v != nil) {
			t.Errorf("got %v with the error %v", v, err)
		}
	})
}
