package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
	"github.com/forage/forage/bench/internal/measure"
	"github.com/forage/forage/cite"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/research"
)

// try runs a system on question i, in a new home folder and with the model loaded.
func (o *options) try(ctx context.Context, s system, web *frozenweb.Web, i int, q *dataset.Question) (result, error) {
	r := result{System: s.name, Setting: s.setting, Question: q.ID, Model: o.model, Pages: map[string]int{}}
	for page := range q.Pages {
		r.Pages[web.PageURL(i, page)] = page
	}
	home, err := os.MkdirTemp("", "peers")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(home)

	if err := o.shareSpeeds(home); err != nil {
		return r, err
	}
	meter := &proxy{ollama: "http://" + o.ollama, window: o.window, threads: o.threads}
	if err := meter.warm(ctx, o.model); err != nil {
		return r, err
	}
	listener, err := net.Listen("tcp", proxyAddress)
	if err != nil {
		return r, err
	}
	model, search := &httptest.Server{Listener: listener, Config: &http.Server{Handler: meter}}, httptest.NewServer(&engine{web.Only(i), q, r.Pages})
	model.Start()
	defer search.Close()

	var stdout bytes.Buffer
	var stderr progress
	cmd := exec.Command(s.program, append(s.args, q.Question)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = home, &stdout, &stderr
	cmd.Env = measure.Env(home, "OLLAMA_HOST="+model.URL, "SEARXNG_URL="+search.URL,
		"BENCH_MODEL="+o.model, "BENCH_EMBEDDER="+o.embedder, fmt.Sprint("BENCH_WINDOW=", o.window),
		"DO_NOT_TRACK=1", "ANONYMIZED_TELEMETRY=false", "SCARF_NO_ANALYTICS=true", "LANGSMITH_TRACING=false",
		"HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1", "LITELLM_LOCAL_MODEL_COST_MAP=True")
	cmd.Env = append(cmd.Env, s.env...)
	servedBefore := web.PagesServed()
	meter.start = time.Now()
	r.Cost, err = measure.Run(ctx, cmd, o.limit)
	model.Close()
	r.Fetched = web.PagesServed() - servedBefore
	if err != nil {
		return r, err
	}
	if r.Calls, err = meter.finish(ctx); err != nil || r.Capped {
		return r, err
	}

	if s.isForage() {
		r.report, err = forageReport(stdout.Bytes())
	} else {
		lines := strings.Split(strings.TrimSpace(stdout.String()), "\n") // the peers log here too
		err = json.Unmarshal([]byte(lines[len(lines)-1]), &r.report)
	}
	if err != nil {
		log := stderr.log.String()
		r.Error = fmt.Sprintf("no report, and status %d: %s", r.Status, text.Line(log[max(0, len(log)-600):]))
		return r, nil
	}
	r.Begins = r.reportBegins()
	if r.First = cmp.Or(r.Begins, r.Seconds); s.isForage() && !stderr.writing.IsZero() {
		r.First = stderr.writing.Sub(meter.start).Seconds()
	}
	return r, nil
}

// forage remembers a model's speed by its server's address, so the proxy keeps to one.
const proxyAddress = "127.0.0.1:11439"

// shareSpeeds gives a new home folder the speeds that forage has measured in earlier runs, and nothing else of them.
func (o *options) shareSpeeds(home string) error {
	speeds, err := filepath.Abs(strings.TrimSuffix(o.out, ".jsonl") + ".speeds")
	cache := filepath.Join(home, "cache")
	return cmp.Or(err, os.MkdirAll(speeds, 0o700), os.Mkdir(cache, 0o700), os.Symlink(speeds, filepath.Join(cache, "speeds")))
}

// progress is a system's log. On a terminal, forage shows its best quotation as it begins to write.
type progress struct {
	log     bytes.Buffer
	writing time.Time
}

func (p *progress) Write(b []byte) (int, error) {
	if p.writing.IsZero() && bytes.Contains(b, []byte("Writing")) {
		p.writing = time.Now()
	}
	return p.log.Write(b)
}

func forageReport(output []byte) (report, error) {
	var run research.Report
	if err := json.Unmarshal(output, &run); err != nil {
		return report{}, err
	}
	r := report{Markdown: run.Markdown, Quoted: run.Brief, Declined: run.Status == research.NoAnswer, Run: output}
	for _, s := range run.Sentences {
		if s.Verdict == cite.Unsupported { // the reader never sees it
			r.LeftOut = append(r.LeftOut, s)
		}
		if s.Verdict == cite.Unsupported || r.Declined {
			continue
		}
		shown := sentence{Text: s.Text, Unclear: s.Verdict == cite.Unclear}
		if s.Quoted {
			shown.Quote = s.Quote
		}
		for i := range s.Evidence {
			url, _, _ := strings.Cut(run.Link(s, i), "#")
			shown.Cites = append(shown.Cites, url)
		}
		r.Sentences = append(r.Sentences, shown)
	}
	if len(r.Sentences) == 0 {
		r.Markdown = "" // it only says that the sources do not answer, and lists them
	}
	return r, nil
}
