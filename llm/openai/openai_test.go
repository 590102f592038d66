package openai_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/openai"
)

const chat = "/v1/chat/completions"

func serve(t *testing.T, window int, routes map[string]string) *openai.Model {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if routes[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, routes[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return openai.New("m", openai.Options{BaseURL: server.URL, Window: window})
}

func deltas(each ...string) (stream string) {
	for _, delta := range each {
		stream += `data: {"choices":[{"delta":` + delta + "}]}\r\n\r\n: ping\n\n"
	}
	return stream
}

func TestTheWindowIsTheOneInUse(t *testing.T) {
	vllm := map[string]string{"/v1/models": `{"data":[{"id":"other"},{"id":"m","max_model_len":32000}]}`}
	for name, c := range map[string]struct {
		routes    map[string]string
		set, want int
		noTools   bool
	}{
		"untold":         {want: 8192},
		"untold but set": {set: 20000, want: 20000},
		"vLLM":           {routes: vllm, want: 32000},
		"set lower":      {routes: vllm, set: 4000, want: 4000},
		"set too high":   {routes: vllm, set: 64000, want: 32000},
		"OpenRouter":     {routes: map[string]string{"/v1/models": `{"data":[{"id":"m","context_length":9000,"supported_parameters":["seed"]}]}`}, want: 9000, noTools: true},
		"llama.cpp":      {routes: map[string]string{"/props": `{"default_generation_settings":{"n_ctx":512},"chat_template_caps":{"supports_tools":false}}`}, want: 512, noTools: true},
		"LM Studio":      {routes: map[string]string{"/api/v1/models": `{"models":[{"key":"m","loaded_instances":[{"config":{"context_length":3000}}]}]}`}, want: 3000},
		"Ollama":         {routes: map[string]string{"/api/version": `{"version":"0.24.0"}`, "/api/ps": `{"models":[{"name":"m","context_length":4096}]}`}, want: 4096},
	} {
		if info, err := serve(t, c.set, c.routes).Info(t.Context()); err != nil || info.Window != c.want || info.Tools == c.noTools {
			t.Errorf("%s: %+v, %v", name, info, err)
		}
	}
}

func TestPiecesAreJoined(t *testing.T) {
	want := llm.Chunk{Text: "Adding.", Thinking: "Sum it.", Usage: llm.Usage{PromptTokens: 9, CompletionTokens: 4},
		ToolCalls: []llm.ToolCall{{ID: "a", Name: "add", Arguments: `{"x":1}`}, {ID: "b", Name: "neg", Arguments: "{}"}}}
	usage := `"usage":{"prompt_tokens":9,"completion_tokens":4}`
	start, end := deltas(`{"content":null,"reasoning":"Sum"}`, `{"reasoning_content":" it."}`, `{"content":"Adding."}`), `data: {"choices":[],`+usage+"}\n\ndata: [DONE]\n"
	for name, stream := range map[string]string{
		"interleaved": start + deltas(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"a","arguments":""}},{"index":1,"id":"b","function":{"name":"neg"}}]}`,
			`{"tool_calls":[{"index":0,"function":{"name":"dd","arguments":"{\"x\""}},{"index":1,"function":{"arguments":"{}"}}]}`, `{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]}`) + end,
		"without indexes": start + deltas(`{"tool_calls":[{"id":"a","function":{"name":"add","arguments":{"x":1}}}]}`, `{"tool_calls":[{"id":"b","function":{"name":"neg","arguments":"{}"}}]}`) + end,
		"not streamed": `{"choices":[{"message":{"content":"<think>Sum it.</think>Adding.","tool_calls":[
			{"id":"a","function":{"name":"add","arguments":"{\"x\":1}"}},{"id":"b","function":{"name":"neg","arguments":"{}"}}]}}],` + usage + "}",
	} {
		if got, err := llm.Complete(t.Context(), serve(t, 0, map[string]string{chat: stream}), llm.Request{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	for stream, want := range map[string]string{
		"":                        "OPENAI_BASE_URL",
		deltas(`{"content":"A"}`): "broke off",
		deltas(`{"content":"A"}`) + `data: {"error":{"code":"x","message":"overloaded"}}`: "overloaded",
		`{"error":{"message":"the maximum context length is 10"}}`:                        llm.ErrTooLong.Error(),
	} {
		_, err := llm.Complete(t.Context(), serve(t, 0, map[string]string{chat: stream}), llm.Request{})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, llm.ErrTooLong) != strings.Contains(stream, "context") {
			t.Errorf("want %q in: %v", want, err)
		}
	}
}

func TestARefusedFieldIsDroppedForGood(t *testing.T) {
	var refusals atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		for _, field := range []string{"chat_template_kwargs", "max_tokens", "temperature"} {
			if strings.Contains(string(body), field) {
				refusals.Add(1)
				http.Error(w, fmt.Sprintf(`{"error":{"message":"Unsupported parameter: '%s'"}}`, field), http.StatusBadRequest)
				return
			}
		}
		if strings.Contains(string(body), "max_completion_tokens") {
			_, _ = io.WriteString(w, deltas(`{"content":"Yes."}`)+"data: [DONE]\n")
		}
	}))
	defer server.Close()
	model := openai.New("m", openai.Options{BaseURL: server.URL + "/v1/"})
	for range 2 {
		if reply, err := llm.Complete(t.Context(), model, llm.Request{}); err != nil || reply.Text != "Yes." || refusals.Load() != 3 {
			t.Errorf("%+v, %v after %d refusals", reply, err, refusals.Load())
		}
	}
}

func TestVectorsKeepTheOrderOfTheirTexts(t *testing.T) {
	model := serve(t, 0, map[string]string{"/v1/embeddings": `{"data":[{"index":1,"embedding":[0,2]},{"index":0,"embedding":[4,0]}]}`})
	if got, err := model.Embed(t.Context(), []string{"a", "b"}); err != nil || !reflect.DeepEqual(got, [][]float32{{1, 0}, {0, 1}}) {
		t.Error(got, err)
	}
}
