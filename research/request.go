package research

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/forage/forage/search"
)

// Depth is how much work a run does.
type Depth string

// The depths.
const (
	Quick    Depth = "quick"    // one search and a short answer
	Standard Depth = "standard" // several searches and a structured report
	Deep     Depth = "deep"     // rounds of searches and a report in sections
)

// Request is a question and how to research it. Only Question is required.
type Request struct {
	ID       string `json:"id,omitempty"`    // empty means a new one; a stored run's goes on from its finished steps
	Owner    string `json:"owner,omitempty"` // whose memory the run reads and joins
	Question string `json:"question"`
	Depth    Depth  `json:"depth,omitempty"` // empty means Standard
	Model    string `json:"model,omitempty"` // empty means the default one

	// From names files, folders and URLs that the machine's own user gave.
	// Never fill it from a remote caller: use URLs and Files.
	From  []string `json:"from,omitempty"`
	URLs  []string `json:"urls,omitempty"`  // pages to read, behind the address guard
	Files []File   `json:"files,omitempty"` // documents to read
	Web   bool     `json:"web,omitempty"`   // search even though sources are named

	Sites    []string         `json:"sites,omitempty"`   // only these domains
	Blocked  []string         `json:"blocked,omitempty"` // never these domains
	Since    search.Freshness `json:"since,omitempty"`
	Language string           `json:"language,omitempty"` // of searches and the report; empty keeps the question's

	Instruction   string        `json:"instruction,omitempty"`    // audience, length, form
	EvidenceChars int           `json:"evidence_chars,omitempty"` // 0 fits the depth and the model's window
	FollowUp      string        `json:"follow_up,omitempty"`      // the ID of a run to go on from
	MaxTokens     int           `json:"max_tokens,omitempty"`     // 0 means no limit
	MaxTime       time.Duration `json:"max_time,omitempty"`       // 0 means no limit
}

// File is a document given by its content.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// NewID returns a fresh run ID.
func NewID() string { return strings.ToLower(rand.Text()[:10]) }
