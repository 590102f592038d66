package agent

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

// Chat is a conversation so far. The zero value is a new one. It can be kept as
// JSON and go on with another agent or model, but takes one message at a time.
type Chat struct {
	turns []*turn
	read  []string // the addresses of pages, also of those that no turn quotes
}

// turn is a message and all that answered it.
type turn struct {
	Message string  `json:"message"`
	Steps   []*step `json:"steps,omitempty"`
	Answer  string  `json:"answer"` // in plain words, for the model
	Content string  `json:"content"`
	Hidden  bool    `json:"hidden,omitempty"` // from the model, to fit its window
}

// step is one reply of the model that called tools.
type step struct {
	Thought string  `json:"thought,omitempty"`
	Calls   []*call `json:"calls"`
	Hidden  bool    `json:"hidden,omitempty"`
}

type call struct {
	Call
	ID       string              `json:"id"`
	Value    bool                `json:"value,omitempty"` // its result is no page, nor about pages
	Pages    []*extract.Document `json:"pages,omitempty"` // cut down to the passages
	Shown    []string            `json:"urls,omitempty"`  // the addresses in what it gave
	passages []passage.Passage
}

// Exchange is a message of a chat, and its answer.
type Exchange struct {
	Message string `json:"message"`
	Content string `json:"content"` // as in [Result]
}

// Exchanges returns the chat so far.
func (c *Chat) Exchanges() (exchanges []Exchange) {
	for _, t := range c.turns {
		exchanges = append(exchanges, Exchange{t.Message, t.Content})
	}
	return exchanges
}

// URLs returns the addresses of the pages that the chat has read. Of the turns
// before it was kept as JSON, they are only those that the model was shown.
func (c *Chat) URLs() []string {
	urls := slices.Clone(c.read)
	for _, t := range c.turns {
		for _, p := range t.passages() {
			urls = append(urls, p.Doc.URL)
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// MarshalJSON implements [json.Marshaler].
func (c Chat) MarshalJSON() ([]byte, error) { return json.Marshal(c.turns) }

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Chat) UnmarshalJSON(data []byte) error {
	var turns []*turn
	if err := json.Unmarshal(data, &turns); err != nil {
		return err
	}
	damaged := errors.New("the chat is damaged")
	for _, t := range turns {
		if t == nil {
			return damaged
		}
		for _, s := range t.Steps {
			if s == nil || len(s.Calls) == 0 || slices.ContainsFunc(s.Calls, func(c *call) bool { return c == nil || slices.Contains(c.Pages, nil) }) {
				return damaged
			}
			for _, c := range s.Calls {
				for _, doc := range c.Pages {
					for i, block := range doc.Blocks {
						c.passages = append(c.passages, passage.Passage{Doc: doc, Text: block.Text, Heading: block.Context, Page: block.Page, Offset: i})
					}
				}
			}
		}
	}
	*c = Chat{turns: turns}
	return nil
}

// read records the passages that the call's result rests on.
func (c *call) read(passages []passage.Passage) {
	c.passages = passages
	pages := map[*extract.Document]*extract.Document{}
	for _, p := range passages {
		if pages[p.Doc] == nil {
			doc := *p.Doc
			doc.Blocks, doc.Markdown, doc.Links = nil, "", nil
			pages[p.Doc], c.Pages = &doc, append(c.Pages, &doc)
		}
		pages[p.Doc].Blocks = append(pages[p.Doc].Blocks, extract.Block{Text: p.Text, Context: p.Heading, Page: p.Page})
	}
}

// record returns the result as evidence. The arguments are a model's words, and back nothing.
func (c *call) record() string { return c.Name + " gave " + c.Result }

func (t *turn) passages() (passages []passage.Passage) {
	for _, s := range slices.Backward(t.Steps) {
		for _, c := range s.Calls {
			passages = append(passages, c.passages...)
		}
	}
	return passages
}
