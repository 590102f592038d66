package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/forage/forage/event"
	"github.com/forage/forage/internal/problem"
	"github.com/forage/forage/llm"
)

// maxReadings is how many of a checker's readings a Judge remembers.
const maxReadings = 256

func (j *Judge) checker(english bool) llm.Checker {
	if english {
		return j.checkers.English
	}
	return j.checkers.Multilingual
}

// ask has the checker for the claim and the place read premises. It returns nil if that checker is missing or fails.
func (j *Judge) ask(ctx context.Context, s *search, premises ...premise) []llm.Entailment {
	english := s.isEnglish(premises[0])
	checker, missing := j.checker(english), errNoChecker
	if !english {
		missing = errNoMultilingualChecker
	}
	if checker == nil {
		j.warn(ctx, "%v", missing)
		return nil
	}
	pairs := make([]llm.Pair, len(premises))
	for i, p := range premises {
		pairs[i] = llm.Pair{Passage: p.text, Claim: s.hypothesis()}
		if !english {
			pairs[i] = llm.Pair{Passage: inDigits(p.text, cmp.Or(p.places[0].language, s.language)), Claim: inDigits(pairs[i].Claim, s.language)}
		}
	}
	readings, err := j.entail(ctx, checker, pairs)
	if err != nil && ctx.Err() == nil {
		j.warn(ctx, "the checker failed, so only copied sentences count as supported: %v", err)
	}
	return readings
}

// entail has a checker read the pairs that it has not read lately.
func (j *Judge) entail(ctx context.Context, checker llm.Checker, pairs []llm.Pair) ([]llm.Entailment, error) {
	readings := make([]llm.Entailment, len(pairs))
	var unread []llm.Pair
	var at []int
	j.mu.Lock()
	for i, pair := range pairs {
		var known bool
		if readings[i], known = j.readings[pair]; !known {
			unread, at = append(unread, pair), append(at, i)
		}
	}
	j.mu.Unlock()
	if len(unread) == 0 {
		return readings, nil
	}
	fresh, err := checker.Entail(ctx, unread)
	if err != nil {
		return nil, err
	} else if len(fresh) != len(unread) {
		return nil, fmt.Errorf("it gave %d readings for %d pairs", len(fresh), len(unread))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.readings) > maxReadings {
		clear(j.readings)
	}
	for k, i := range at {
		readings[i], j.readings[pairs[i]] = fresh[k], fresh[k]
	}
	return readings, nil
}

var (
	errNoChecker = problem.New(problem.NoChecker,
		"only copied sentences can be confirmed without the checker; get it with `forage models pull checker`")
	errNoMultilingualChecker = problem.New(problem.NoMultilingualChecker,
		"only copied sentences can be confirmed in this language; get its checker with `forage models pull checker-multilingual`")
)

func (j *Judge) warn(ctx context.Context, format string, err error) {
	if _, done := j.warned.LoadOrStore(err.Error(), true); !done {
		event.Warn(ctx, format, err)
	}
}

// isEnglish reports whether the claim and the places are all English, or show no other language.
func (s *search) isEnglish(p premise) bool {
	return cmp.Or(s.language, english) == english && !slices.ContainsFunc(p.places, func(p *place) bool { return cmp.Or(p.language, english) != english })
}
