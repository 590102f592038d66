package agent

import (
	"slices"

	"github.com/forage/forage/cite"
	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

// dossier returns all that the model has been shown of pages, or nil if that is nothing.
func (r *run) dossier() *cite.Dossier {
	pages := slices.Concat(r.turn.passages(), r.earlier())
	if len(pages) == 0 {
		return nil
	}
	return r.dossierOf(append(pages, r.records()...))
}

func (r *run) dossierOf(passages []passage.Passage) *cite.Dossier {
	type key struct {
		url     string
		snippet bool
	}
	docs, seen := map[key]*extract.Document{}, map[key]map[string]bool{}
	var distinct, snippets []passage.Passage
	for _, p := range passages { // a page that was read twice is one source
		k := key{p.Doc.URL, p.Doc.Snippet}
		if docs[k] == nil {
			docs[k], seen[k] = p.Doc, map[string]bool{}
		}
		switch p.Doc = docs[k]; {
		case seen[k][p.Text]:
		case k.snippet:
			snippets = append(snippets, p)
		default:
			distinct = append(distinct, p)
		}
		seen[k][p.Text] = true
	}
	distinct = append(distinct, snippets...) // last, so that a page that says the same is cited
	return cite.NewDossier(r.turn.Message, nil, distinct)
}

// earlier returns the passages of the chat's turns that the model still sees.
func (r *run) earlier() (passages []passage.Passage) {
	for _, t := range slices.Backward(r.chat.turns) {
		if !t.Hidden {
			passages = append(passages, t.passages()...)
		}
	}
	return passages
}

// values returns this run's calls that gave something other than pages.
func (r *run) values() (calls []*call) {
	for _, s := range r.turn.Steps {
		for _, c := range s.Calls {
			if c.Value {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

// records returns the values as passages, each from a source named after its tool.
func (r *run) records() (passages []passage.Passage) {
	for _, c := range r.values() {
		doc := extract.Plain(c.record(), "tool:"+c.Name)
		doc.Title = "The tool " + c.Name
		passages = append(passages, passage.Passage{Doc: doc, Text: c.record()})
	}
	return passages
}

// cited returns the pages behind the answer.
func (r *run) cited() (docs []*extract.Document) {
	if r.result.Answer == nil {
		return nil
	}
	used := map[string]bool{}
	for _, s := range kept(*r.result.Answer) {
		for _, id := range s.Evidence {
			used[r.result.Evidence[id-1].Text] = true
		}
	}
	for _, p := range r.turn.passages() {
		if used[p.Text] && !slices.Contains(docs, p.Doc) {
			docs = append(docs, p.Doc)
		}
	}
	return docs
}
