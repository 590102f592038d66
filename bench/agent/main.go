// Command agent measures how often the agent ends with the gold answer on the
// frozen web, beside a plain loop with the same model, prompt, tools and passages.
//
//	go run ./agent -ollama 127.0.0.1:11434 -model smollm2:1.7b -out runs.jsonl DATA/questions
//
// Each run is added to the file as it ends, and one that is there is not run again.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/forage/forage"
	"github.com/forage/forage/agent"
	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/fetch"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/ollama"
	"github.com/forage/forage/search"
)

var (
	host       = flag.String("ollama", "127.0.0.1:11434", "Ollama's `address`")
	modelName  = flag.String("model", "smollm2:1.7b", "the model's `name` in Ollama")
	n          = flag.Int("n", 50, "how many questions")
	skip       = flag.Int("skip", 0, "pass over this many questions first: try changes on those after the measured ones")
	arms       = flag.String("arms", "guarded,plain", "the loops to run")
	iterations = flag.Int("iterations", 2, "the limit of iterations of both loops")
	chars      = flag.Int("chars", 800, "the characters of one result, in both loops")
	replyCap   = flag.Int("reply-tokens", 100, "the most tokens of one reply, in both loops")
	budget     = flag.Duration("budget", 0, "stop after this `time`, and report the questions that were finished")
	out        = flag.String("out", "agent.jsonl", "the `file` of results")
	verbose    = flag.Bool("v", false, "print each prompt's end and each reply")
)

// row is one run.
type row struct {
	ID          string    `json:"id"`
	Arm         string    `json:"arm"`
	Answer      string    `json:"answer"`
	Gold        bool      `json:"gold"`
	Shown       bool      `json:"shown"`  // a tool's result held the gold answer
	Quoted      bool      `json:"quoted"` // the answer is quotations, in place of the model's
	Forced      bool      `json:"forced"`
	Calls       int       `json:"calls"`
	Repeats     int       `json:"repeats"`
	Unparsed    int       `json:"unparsed"`     // replies that the plain loop could not read
	EndedBroken bool      `json:"ended_broken"` // the last reply was no answer
	Error       string    `json:"error,omitempty"`
	Inferences  int       `json:"inferences"`
	Usage       llm.Usage `json:"usage"`
	Seconds     float64   `json:"seconds"`
	Replies     []string  `json:"replies"`
}

func main() {
	flag.Parse()
	if err := measure(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) error {
	questions, err := dataset.Load[dataset.Question](flag.Arg(0))
	if err != nil {
		return err
	}
	questions = slices.DeleteFunc(questions, func(q dataset.Question) bool { return q.Lang != "en" || len(q.Answers) == 0 })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(questions), func(i, j int) { questions[i], questions[j] = questions[j], questions[i] })
	questions = questions[min(*skip, len(questions)):min(*skip+*n, len(questions))]
	web, err := frozenweb.Start(questions, "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer web.Close()

	file, err := os.OpenFile(*out, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	var rows []row
	for decoder := json.NewDecoder(file); decoder.More(); {
		var r row
		if err := decoder.Decode(&r); err != nil {
			return err
		}
		rows = append(rows, r)
	}

	if *budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, *budget)
		defer cancel()
	}
	model := ollama.New(ollama.Options{Host: *host}).Model(*modelName)
	for i := range questions {
		q := &questions[i]
		for arm := range strings.SplitSeq(*arms, ",") {
			if slices.ContainsFunc(rows, func(r row) bool { return r.ID == q.ID && r.Arm == arm }) {
				continue
			}
			r, err := one(ctx, web, i, q, arm, model)
			if ctx.Err() != nil {
				break
			} else if err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "%2d %-7s gold=%-5t shown=%-5t %3.0fs %v %.100q\n", i, arm, r.Gold, r.Shown, r.Seconds, q.Answers, r.Answer)
			if err := json.NewEncoder(file).Encode(r); err != nil {
				return err
			}
			rows = append(rows, r)
		}
	}
	fmt.Print(table(rows))
	return nil
}

func one(ctx context.Context, web *frozenweb.Web, i int, q *dataset.Question, arm string, base llm.Model) (r row, err error) {
	client, err := fetch.New(fetch.Options{AllowHosts: []string{frozenweb.Sites}})
	if err != nil {
		return r, err
	}
	pages := only{Fetcher: client}
	for p := range q.Pages {
		pages.urls = append(pages.urls, web.PageURL(i, p))
	}
	f, err := forage.New(forage.Options{
		Model: "none", Fetcher: pages,
		Search: search.Options{Provider: "searxng", Services: map[string]search.Service{"searxng": {BaseURL: web.Only(i)}}},
	})
	if err != nil {
		return r, err
	}
	defer f.Close()
	tools, err := f.Tools(forage.ToolOptions{})
	if err != nil {
		return r, err
	}

	r = row{ID: q.ID, Arm: arm}
	var meter llm.Meter
	options := agent.Options{Model: meter.Watch(capped{base, &r}), Tools: tools, MaxIterations: *iterations, ResultChars: *chars}
	loop, start := guarded, time.Now()
	if arm == "plain" {
		loop = plain
	}
	results, err := loop(ctx, options, q.Question, &r)
	if errors.Is(err, llm.ErrUnreachable) {
		return r, err
	} else if err != nil {
		r.Error = err.Error()
	}
	r.Seconds = time.Since(start).Seconds()
	r.Inferences, r.Usage = meter.Total()
	r.Calls, r.Gold, r.Shown = len(results), q.AnsweredBy(r.Answer), slices.ContainsFunc(results, q.AnsweredBy)
	return r, nil
}

// guarded runs forage's agent. Its answer is the text that a user is shown,
// without citations or the titles of sources.
func guarded(ctx context.Context, o agent.Options, question string, r *row) (results []string, err error) {
	a, err := agent.New(o)
	if err != nil {
		return nil, err
	}
	result, err := a.Run(ctx, question)
	r.Answer, r.Forced, r.Quoted, r.EndedBroken = result.Content, result.Forced, result.Brief, errors.Is(err, agent.ErrNoAnswer)
	if result.Answer != nil {
		r.Answer = ""
		for _, s := range result.Sentences {
			if s.Verdict != cite.Unsupported {
				r.Answer += s.Text + " "
			}
		}
	}
	for _, call := range result.ToolCalls {
		if results = append(results, call.Result); call.Repeat {
			r.Repeats++
		}
	}
	return results, err
}

// only keeps both loops on the frozen web: a URL that a model makes up is never requested.
type only struct {
	fetch.Fetcher
	urls []string
}

func (o only) Fetch(ctx context.Context, r fetch.Request) (*extract.Document, error) {
	if !slices.Contains(o.urls, r.URL) {
		return nil, errors.New("HTTP 404 Not Found")
	}
	return o.Fetcher.Fetch(ctx, r)
}

// capped bounds a model's replies, and records them.
type capped struct {
	llm.Model
	row *row
}

func (c capped) Stream(ctx context.Context, r llm.Request) iter.Seq2[llm.Chunk, error] {
	r.MaxTokens = *replyCap
	return func(yield func(llm.Chunk, error) bool) {
		var reply bytes.Buffer
		defer func() {
			if c.row.Replies = append(c.row.Replies, reply.String()); *verbose {
				fmt.Fprintf(os.Stderr, ">>> %s\n<<< %s\n", r.Messages[len(r.Messages)-1].Content, &reply)
			}
		}()
		for chunk, err := range c.Model.Stream(ctx, r) {
			if reply.WriteString(chunk.Text); !yield(chunk, err) {
				return
			}
		}
	}
}
