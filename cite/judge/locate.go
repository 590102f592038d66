package judge

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/forage/forage/internal/text"
)

const (
	maxPostings   = 2000 // that are read for one word, so that a claim's cost does not grow with its sources
	maxCandidates = 32
	maxPlaces     = 4

	// What a word counts for, where a unit does not have it itself.
	relatedCredit   = 0.75
	contextCredit   = 0.7
	neighbourCredit = 0.25
)

// term is a distinct word or figure of a claim that is no stop word.
type term struct {
	token
	weight float64 // in the claim
	rarity float64 // in the sources
	known  bool    // some source has it
}

// place is a unit, and how far it has each term of a claim.
type place struct {
	*unit
	tokens  []token
	own     []float64
	credits []float64 // with its context, its title and the sentences that it refers to
	score   float64
}

// search is a claim laid against its sources.
type search struct {
	claim    Claim
	language language
	tokens   []token
	terms    []term
	total    float64 // their weight
	corpora  []*Corpus
	ranked   []*place // best first
	copied   *unit    // that the claim repeats whole, if any
}

// locate finds the places that bear on a claim, by their words.
func locate(claim Claim, corpora []*Corpus) *search {
	s := &search{claim: claim, corpora: corpora, language: cmp.Or(languageOf(claim.Text), languageOf(claim.Before+"\n"+claim.Question))}
	if s.language == "" && len(corpora) > 0 && len(corpora[0].passages) > 0 {
		s.language = corpora[0].passages[0].language
	}
	s.tokens = tokenize(claim.Text, s.language)
	s.terms = s.weigh(s.tokens)
	for _, t := range s.terms {
		s.total += t.weight
	}
	topic := s.weigh(tokenize(claim.topic(), s.language))
	topicWeight := 0.15
	if claim.isFragment(s.tokens) {
		topicWeight = 0.6
	} else if claim.refersBack() {
		topicWeight = 0.4
	}

	votes := map[*unit]float64{}
	vote := func(terms []term, share float64) {
		for _, c := range corpora {
			for _, t := range terms {
				list := c.postings[t.key]
				for _, u := range list[:min(len(list), maxPostings)] {
					votes[u] += share * t.weight * t.rarity
				}
			}
		}
	}
	vote(s.terms, 1)
	vote(topic, topicWeight)
	for _, c := range corpora {
		if u := c.copies[fingerprint(claim.Text, s.tokens)]; u != nil && s.copied == nil && len(s.terms) > 0 {
			s.copied, votes[u] = u, math.Inf(1)
		}
	}
	maps.DeleteFunc(votes, func(u *unit, _ float64) bool { return claim.excludes(u.passage) })
	if _, kept := votes[s.copied]; !kept {
		s.copied = nil
	}
	units := slices.SortedFunc(maps.Keys(votes), func(a, b *unit) int {
		if votes[a] != votes[b] {
			return cmp.Compare(votes[b], votes[a])
		}
		return s.order(a, b)
	})
	for _, u := range units[:min(len(units), maxCandidates)] {
		p := s.place(u)
		for i, credit := range credits(topic, p.tokens, u.contextTokens()) {
			p.score += topicWeight * credit * topic[i].weight * topic[i].rarity
		}
		if slices.Contains(claim.Cited, u.index) {
			p.score *= 1.05
		}
		s.ranked = append(s.ranked, p)
	}
	slices.SortStableFunc(s.ranked, func(a, b *place) int { return cmp.Compare(b.score, a.score) })
	return s
}

// order compares units by where they stand in the sources.
func (s *search) order(a, b *unit) int {
	return cmp.Or(slices.Index(s.corpora, a.corpus)-slices.Index(s.corpora, b.corpus), a.index-b.index, a.at-b.at)
}

// weigh returns the terms among tokens.
func (s *search) weigh(tokens []token) (terms []term) {
	const maxTerms = 200
	seen := map[string]bool{}
	for _, t := range tokens {
		if t.stop || seen[t.stem] || len(terms) == maxTerms {
			continue
		}
		seen[t.stem] = true
		e := term{token: t, weight: 1}
		if r, _ := utf8.DecodeRuneInString(t.spelling); t.name || t.figure != nil && !t.figure.loose {
			e.weight = 1.3
		} else if text.Unspaced(r) { // pairs of characters overlap, and half of them straddle two words
			e.weight = 0.5
		}
		units, holding := 0, 0
		for _, c := range s.corpora {
			units, holding, e.known = units+c.units, holding+len(c.postings[t.key]), e.known || c.titles[t.key]
		}
		e.rarity, e.known = math.Log(1+float64(units+1)/float64(holding+1)), e.known || holding > 0
		terms = append(terms, e)
	}
	return terms
}

// credits returns how far the texts have each term, from 0 to 1.
func credits(terms []term, texts ...[]token) []float64 {
	list := make([]float64, len(terms))
	for _, tokens := range texts {
		for _, given := range tokens {
			for i, t := range terms {
				switch {
				case t.figure != nil && given.figure != nil && t.figure.agrees(given.figure), t.figure == nil && t.stem == given.stem:
					list[i] = 1
				case t.key == given.key:
					list[i] = max(list[i], relatedCredit)
				}
			}
		}
	}
	return list
}

func (s *search) place(u *unit) *place {
	p := &place{unit: u, tokens: u.ownTokens()}
	around := [][]token{u.contextTokens()}
	for _, v := range u.antecedents() {
		around = append(around, v.ownTokens())
	}
	var beside [][]token
	for _, v := range []*unit{u.neighbour(-1), u.neighbour(1)} {
		if v != nil && !u.isRow() {
			beside = append(beside, v.ownTokens())
		}
	}
	p.own, p.credits = credits(s.terms, p.tokens), credits(s.terms, around...)
	for i, near := range credits(s.terms, beside...) {
		p.score += max(p.own[i], contextCredit*p.credits[i], neighbourCredit*near) * s.terms[i].weight * s.terms[i].rarity
		p.credits[i] = max(p.own[i], p.credits[i])
	}
	p.score *= 1 + 0.3*s.phrasing(p.tokens)
	return p
}

// phrasing returns the share of the claim's pairs of successive terms that tokens have too.
func (s *search) phrasing(tokens []token) float64 {
	pairs := func(tokens []token) map[[2]string]bool {
		set, last := map[[2]string]bool{}, ""
		for _, t := range tokens {
			if !t.stop {
				if last != "" {
					set[[2]string{last, t.key}] = true
				}
				last = t.key
			}
		}
		return set
	}
	claimed, given, kept := pairs(s.tokens[:min(len(s.tokens), 400)]), pairs(tokens), 0.0
	for pair := range claimed {
		if given[pair] {
			kept++
		}
	}
	return kept / float64(max(1, len(claimed)))
}

// cover returns the share of the claim's terms that the places have between them.
func (s *search) cover(places ...*place) float64 {
	best := make([]float64, len(s.terms))
	for _, p := range places {
		for i, credit := range p.credits {
			best[i] = max(best[i], credit)
		}
	}
	return s.share(best)
}

// share returns the share of the claim's terms that some credits amount to.
func (s *search) share(credits []float64) float64 {
	sum := 0.0
	for i, t := range s.terms {
		sum += credits[i] * t.weight
	}
	return sum / max(s.total, 1e-9)
}

// gather returns a place, followed by those that have what it lacks of the claim. One from another
// passage must add more than a stray word: a checker is misled by text on something else.
func (s *search) gather(first *place) []*place {
	places := []*place{first}
	for len(places) < maxPlaces {
		var next *place
		had, most := s.cover(places...), 0.0
		for _, p := range s.ranked {
			gain := s.cover(append(places, p)...) - had
			if gain <= 0.01 || p.passage != first.passage && !s.adds(p, places) {
				continue
			}
			worth := gain*s.total + 0.5*p.score/first.score
			if p.passage == first.passage && max(p.at-first.at, first.at-p.at) <= 2 {
				worth += 0.5
			}
			if worth > most {
				next, most = p, worth
			}
		}
		if next == nil {
			break
		}
		places = append(places, next)
	}
	return places
}

// inFirstPassage returns the places that are in the passage of the first.
func inFirstPassage(places []*place) []*place {
	return slices.DeleteFunc(slices.Clone(places), func(p *place) bool { return p.passage != places[0].passage })
}

// runnersUp returns the best place of each of the next passages that match the claim nearly as well as the first.
func (s *search) runnersUp() (places []*place) {
	const most, share = 2, 0.6
	seen := map[*passage]bool{s.ranked[0].passage: true}
	for _, p := range s.ranked {
		if len(places) < most && !seen[p.passage] && p.score >= share*s.ranked[0].score && s.cover(p) >= bearsCover && !s.differs(p.passage) {
			places = append(places, p)
		}
		seen[p.passage] = true
	}
	return places
}
