package main

import (
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"

	"github.com/forage/forage/bench/internal/dataset"
)

const snippetWords = 30

// engine is the search that every system gets: the frozen web's, with two things
// of a real SearXNG that the peers rest on. A snippet is the part of the page
// that matches the query, and results come as HTML unless JSON is asked for.
type engine struct {
	frozen   string
	question *dataset.Question
	pages    map[string]int
}

var resultsPage = template.Must(template.New("").Parse(`<!doctype html><meta charset="utf-8">
{{range .}}<article class="result"><h3><a href="{{.url}}">{{.title}}</a></h3><p class="content">{{.content}}</p></article>
{{end}}`))

func (e *engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	if query == "" {
		return // a client looks whether the engine is there
	}
	reply, err := http.PostForm(e.frozen+"/search", url.Values{"q": {query}})
	var found struct{ Results []map[string]any }
	if err == nil {
		defer reply.Body.Close()
		err = json.NewDecoder(reply.Body).Decode(&found)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	for _, result := range found.Results {
		address, _ := result["url"].(string)
		result["content"] = window(e.question.Pages[e.pages[address]].Text, query, snippetWords)
	}
	if r.FormValue("format") != "json" {
		_ = resultsPage.Execute(w, found.Results)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"query": query, "results": found.Results})
}
