package passage

import (
	"container/heap"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/internal/rank"
)

const (
	noveltyWeight = 1.5  // the power of a unit's novelty by which its value is multiplied
	crowding      = 0.25 // the power of the number of units chosen from its section by which it is divided
	overhead      = 60   // characters added to each cost, so that scraps are not preferred
	reach         = 7.0  // a unit whose score is this far below the best is not worth reading

	maxLeaning = 3   // sentences that are brought along so that a pronoun has its noun
	maxListed  = 400 // characters of a list or of code that a lead-in brings along
	maxContext = 300
)

// picker fills a budget with units.
type picker struct {
	*rank.Corpus
	budget, used int
	picks        []int  // the units chosen for their own sake, in that order
	taken        []bool // those, and what they brought along
	said         []bool // for each term, whether a taken unit has it
	fromSection  []int  // how many of picks each section has
	cut          string // all that fits of the best unit, if the budget is smaller than that
}

func newPicker(c *rank.Corpus, budget int) *picker {
	return &picker{
		Corpus: c, budget: budget,
		taken: make([]bool, len(c.Units)), said: make([]bool, c.Vocabulary()), fromSection: make([]int, len(c.Sections)),
	}
}

// shortlist is a number of units that more than fills the budget.
func (p *picker) shortlist() int { return 100 + p.budget/20 }

// queue is a heap of the units that one question may still add.
type queue struct {
	ranking *rank.Ranking
	units   []candidate
	started bool
}

type candidate struct {
	unit  int
	worth float64 // when it was last weighed
}

func (q *queue) Len() int           { return len(q.units) }
func (q *queue) Less(i, j int) bool { return q.units[i].worth > q.units[j].worth }
func (q *queue) Swap(i, j int)      { q.units[i], q.units[j] = q.units[j], q.units[i] }
func (q *queue) Push(c any)         { q.units = append(q.units, c.(candidate)) }
func (q *queue) Pop() any           { q.units = q.units[:len(q.units)-1]; return nil }

// queue takes units that stand best first.
func (p *picker) queue(r *rank.Ranking, units []int) *queue {
	q := &queue{ranking: r}
	for _, i := range units {
		if r.Scores[i] > r.Scores[units[0]]-reach {
			q.units = append(q.units, candidate{i, r.Scores[i]})
		}
	}
	return q
}

// next takes the unit of q that is now worth most, and reports whether there
// was one. The first is the likeliest to answer, whatever it costs. Worth
// mostly falls as units are taken, so only the head of the heap is weighed again.
func (p *picker) next(q *queue) bool {
	for q.Len() > 0 {
		i := q.units[0].unit
		if q.started {
			q.units[0].worth = p.worth(q.ranking, i)
			if heap.Fix(q, 0); q.units[0].unit != i {
				continue
			}
		}
		heap.Pop(q)
		held := p.taken[i] || p.repeats(q.ranking, i)
		if !held && p.take(i) || held && !q.started {
			q.started = true
			for n, c := range q.units { // what leans on it has become cheaper
				if c.unit > i && c.unit <= i+maxLeaning {
					q.units[n].worth = math.Inf(1)
					heap.Fix(q, n)
				}
			}
			return true
		}
	}
	return false
}

// worth is the logarithm of what unit i and those it needs add for each
// character, on a scale where it rarely exceeds the unit's score.
func (p *picker) worth(r *rank.Ranking, i int) float64 {
	from, to := p.needs(i)
	value := 0.0
	for j := from; j <= to; j++ {
		if !p.taken[j] {
			value += math.Exp(r.Scores[j]) * math.Pow(p.novelty(r, j), noveltyWeight)
		}
	}
	return math.Log(value*overhead/float64(p.cost(from, to)+overhead)) - crowding*math.Log1p(float64(p.fromSection[p.Units[i].Section]))
}

// novelty is the share of unit i's words, beyond the question's, that no taken unit has.
func (p *picker) novelty(r *rank.Ranking, i int) float64 {
	fresh, all := 0.1, 0.1
	for _, t := range p.Units[i].Terms {
		if r.Asked(t) {
			continue
		}
		weight := 1.0
		if p.Specific(t) {
			weight = 6
		}
		if all += weight; !p.said[t] {
			fresh += weight
		}
	}
	return fresh / all
}

// repeats reports whether unit i says what a chosen one says. Another name,
// figure or negation makes another statement, since sources may disagree.
func (p *picker) repeats(r *rank.Ranking, i int) bool {
	u := &p.Units[i]
	unsaid := 0
	for _, t := range u.Terms {
		if !p.said[t] {
			unsaid++
		}
	}
	same := func(j int) bool {
		if !p.taken[j] || p.Units[j].Negated != u.Negated {
			return false
		}
		other := 0
		for _, t := range u.Terms {
			if !slices.Contains(p.Units[j].Terms, t) {
				if other++; 6*other > len(u.Terms) || p.Specific(t) || r != nil && r.Asked(t) {
					return false
				}
			}
		}
		// The same words under another heading of one document are about something else.
		return p.Units[j].Doc != u.Doc || p.Units[j].Section == u.Section && p.Block(j).Context == p.Block(i).Context
	}
	return 6*unsaid <= len(u.Terms) && slices.ContainsFunc(p.picks, func(j int) bool { return same(j) || j > 0 && same(j-1) })
}

// needs returns the run of units, from and to inclusive, that makes unit i readable.
func (p *picker) needs(i int) (from, to int) {
	from, to = i, i
	if p.Block(i).Kind == extract.Code && p.Adjoins(i) && p.Block(i-1).Kind == extract.Paragraph {
		from--
	}
	for n := 0; n < maxLeaning && p.Units[from].Leans && !p.taken[from]; n++ {
		from--
	}
	if p.introduces(i) {
		for chars := 0; p.Adjoins(to + 1); to++ {
			chars += p.Units[to+1].Chars
			listed := p.Units[to+1].Block == p.Units[i+1].Block || p.Block(to+1).Kind != extract.Paragraph
			if to > i && (!listed || chars > maxListed) {
				break
			}
		}
	}
	return from, to
}

// introduces reports whether unit i says little without what follows: it is
// the lead-in to a list or to code, a question, or a term before its description.
func (p *picker) introduces(i int) bool {
	if !p.Adjoins(i+1) || p.Block(i).Kind == extract.Code || p.Block(i).Kind == extract.Row {
		return false
	}
	s, next := p.Text(i), p.Block(i+1)
	last, _ := utf8.DecodeLastRuneInString(s)
	label := p.Units[i].Chars < 50 && !unicode.IsPunct(last)
	switch {
	case strings.ContainsRune(":：", last):
		return true
	case strings.ContainsRune("?？", last):
		return next.Kind != extract.Paragraph || !p.Fragment(i+1) || !strings.ContainsAny(s, ":：") // "Prices: what next?" is a link's text
	case next == p.Block(i):
		return p.Units[i].Start == 0 && label
	case next.Kind != extract.Paragraph && p.Block(i).Kind == extract.Paragraph:
		return !unicode.IsPunct(last) || strings.Contains(s, "following")
	}
	return p.Block(i).Kind == extract.Paragraph && p.Units[i].Start == 0 && label
}

// cost is no less than the characters that a run of units adds to the passages.
func (p *picker) cost(from, to int) (chars int) {
	for i := from; i <= to; i++ {
		if p.taken[i] {
			continue
		}
		chars += p.Units[i].Chars + utf8.RuneCountInString(p.gap(i))
		joined := p.Adjoins(i) && (i > from || p.taken[i-1])
		if context := p.context(i); context != "" && (!joined || !p.carries(i)) {
			chars += utf8.RuneCountInString(context) + 1
		}
	}
	return chars
}

// take adds unit i with what it needs, if that fits. The very first is always
// taken: bare, or cut short, if the budget is that small.
func (p *picker) take(i int) bool {
	from, to := p.needs(i)
	if len(p.picks) == 0 && p.cost(from, to) > p.budget {
		from, to = i, i
		if p.cost(i, i) > p.budget {
			p.cut, p.picks, p.used = rank.Head(p.Text(i), p.budget), []int{i}, p.budget
			return true
		}
	}
	cost := p.cost(from, to)
	if p.used+cost > p.budget {
		return false
	}
	p.used, p.picks = p.used+cost, append(p.picks, i)
	p.fromSection[p.Units[i].Section]++
	for j := from; j <= to; j++ {
		p.taken[j] = true
		for _, t := range p.Units[j].Terms {
			p.said[t] = true
		}
	}
	return true
}
