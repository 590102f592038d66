package wire

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forage/forage/event"
	"github.com/forage/forage/llm"
)

// slow is a server in a bubble of fake time, which pauses before each line as its path says.
type slow struct{}

type pausing struct {
	ctx    context.Context
	pauses []string
}

func (slow) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: &pausing{r.Context(), strings.Split(r.URL.Path, "/")[1:]}}, nil
}

func (p *pausing) Close() error { return nil }

func (p *pausing) Read(b []byte) (int, error) {
	if len(p.pauses) == 0 {
		return http.NoBody.Read(b)
	}
	pause, _ := time.ParseDuration(p.pauses[0])
	p.pauses = p.pauses[1:]
	select {
	case <-time.After(pause):
		return copy(b, "{}\n"), nil
	case <-p.ctx.Done():
		return 0, p.ctx.Err()
	}
}

func drain(ctx context.Context, c *Client, call Call) error {
	for _, err := range c.Lines(ctx, call) {
		if err != nil {
			return err
		}
	}
	return nil
}

func TestOnlySilenceTimesOut(t *testing.T) {
	for name, c := range map[string]struct {
		call   Call
		beside string
		want   error
	}{
		"an hour of slow writing":  {call: Call{Path: strings.Repeat("/4m", 15)}},
		"reading a long prompt":    {call: Call{Path: "/20m/1s", Tokens: 6000}},
		"waiting behind another":   {call: Call{Path: "/17m"}, beside: strings.Repeat("/4m", 4)},
		"silence from the start":   {call: Call{Path: "/20m"}, want: llm.ErrSilent},
		"silence after some reply": {call: Call{Path: "/1s/6m", Tokens: 6000}, want: llm.ErrSilent},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := &Client{Base: "http://model.test", HTTP: &http.Client{Transport: slow{}}}
			if c.beside != "" {
				go func() { _ = drain(t.Context(), client, Call{Path: c.beside}) }()
			}
			if err := drain(t.Context(), client, c.call); !errors.Is(err, c.want) {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestABusyServerIsAskedAgainAndErrorsHoldNoSecret(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":{"message":"bad \u001b[2J%s"}}`, r.Header.Get("Authorization"))
	}))
	client := &Client{Base: strings.Replace(server.URL, "//", "//me:secret1@", 1), Key: "secret2", Cure: "start it"}
	refused := client.JSON(t.Context(), Call{}, nil)
	server.Close()
	down := client.JSON(t.Context(), Call{}, nil)
	if Status(refused) != http.StatusUnauthorized || !errors.Is(down, llm.ErrUnreachable) || !strings.HasSuffix(down.Error(), "start it") {
		t.Fatal(refused, down)
	}
	if said := fmt.Sprint(refused, down); ContainsAny(said, "secret", "\x1b") {
		t.Error(said)
	}
}

func TestASilentCutIsNoticed(t *testing.T) {
	r := llm.Request{Messages: []llm.Message{{Content: strings.Repeat("word ", 5000)}}}
	for counted, want := range map[int]bool{2048: true, 5100: false, 0: false} {
		warned := false
		warnIfCut(event.With(t.Context(), func(event.Event) { warned = true }), r, counted)
		if warned != want {
			t.Errorf("%d tokens counted: warned %t", counted, warned)
		}
	}
}

func TestEmbedShortensOnlyWhatIsTooLong(t *testing.T) {
	texts := slices.Repeat([]string{"tide"}, 40)
	texts[35] = strings.Repeat("é", 1000)
	vectors, err := Embed(texts, func(batch []string) (vectors [][]float32, _ error) {
		for _, text := range batch {
			if len(text) > 600 {
				return nil, llm.ErrTooLong
			}
			vectors = append(vectors, map[bool][]float32{true: {4, 0}, false: {0, 2}}[text == "tide"])
		}
		return vectors, nil
	})
	if err != nil || len(vectors) != 40 || vectors[34][0] != 1 || vectors[35][1] != 1 || vectors[39][0] != 1 {
		t.Error(vectors, err)
	}
}
