package judge

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A checker reads its places as one text, so it accepts a sentence that is stitched from two stories.

// sameStory is the longest time between two pages that are taken to tell of one event.
const sameStory = 31 * 24 * time.Hour

// vetoStitchedDate objects to a claim that takes a date from some pages, and needs a page of another time for the rest.
func (s *search) vetoStitchedDate(p premise) *veto {
	if !slices.ContainsFunc(s.terms, term.isDate) || !slices.ContainsFunc(p.places, func(other *place) bool { return other.apartFrom(p.places[0]) }) {
		return nil
	}
	wide := s.widen(p.places)
	for i, date := range s.terms {
		if !date.isDate() {
			continue
		}
		dating := slices.DeleteFunc(slices.Clone(wide), func(at *place) bool { return at.credits[i] == 0 })
		for _, other := range p.places {
			near := slices.ContainsFunc(dating, func(at *place) bool { return !at.apartFrom(other) })
			if len(dating) > 0 && !near && s.adds(other, dating) {
				return &veto{ceiling: Unclear, reason: fmt.Sprintf("it joins %q to what a page of another time says", date.spelling)}
			}
		}
	}
	return nil
}

// vetoStitchedSubject objects to a claim that needs two pages, unless both have one of its names.
func (s *search) vetoStitchedSubject(p premise) *veto {
	needed := s.needed(p.places)
	if !slices.ContainsFunc(needed, func(other *place) bool { return !other.samePage(needed[0]) }) {
		return nil
	}
	wide := s.widen(needed)
	for _, other := range wide[1:] {
		linked := other.samePage(wide[0])
		for i, t := range s.terms {
			linked = linked || t.mayBeName() && other.credits[i] > 0 && wide[0].credits[i] > 0
		}
		if !linked {
			return &veto{ceiling: Unclear, reason: "it joins two pages that may not be about the same thing"}
		}
	}
	return nil
}

// widen returns places that are credited with all that their passages have.
func (s *search) widen(places []*place) (wide []*place) {
	for _, at := range places {
		wide = append(wide, &place{unit: at.unit, credits: credits(s.terms, tokenize(at.Scope.Title+"\n"+at.dateline()+"\n"+at.context()+"\n"+at.Text, at.language))})
	}
	return wide
}

func (p *place) samePage(other *place) bool {
	return p.corpus == other.corpus && p.Scope.Title == other.Scope.Title && p.Date.Equal(other.Date)
}

// mayBeName also holds for a sentence's first word.
func (t term) mayBeName() bool {
	return t.figure == nil && strings.ContainsFunc(t.spelling, unicode.IsUpper)
}

func (t term) isDate() bool { return t.figure != nil && (t.figure.isYear() || t.figure.unit == month) }

func (p *place) apartFrom(other *place) bool {
	return !p.Date.IsZero() && !other.Date.IsZero() && p.Date.Sub(other.Date).Abs() > sameStory
}
