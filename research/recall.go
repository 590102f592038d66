package research

import "time"

// Recall is a search of memory.
type Recall struct {
	Owner   string
	Query   string
	Limit   int  // 0 means 10
	Private bool // also look in private runs and in pages from private addresses
}

// Recollection is a run or a note that bears on a [Recall].
type Recollection struct {
	ID      string    `json:"id"`
	Kind    string    `json:"kind"`  // run or note
	Title   string    `json:"title"` // a run's question, or the start of a note
	Created time.Time `json:"created"`
	Score   float64   `json:"score"` // orders the results of one search

	Text      string `json:"text"`                 // the part that bears most on the query
	URL       string `json:"url,omitempty"`        // set if Text is from a page that the run read
	PageTitle string `json:"page_title,omitempty"` // of that page
}
