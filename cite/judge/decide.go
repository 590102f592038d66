package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/forage/forage/llm"
)

const (
	premiseBytes = 450 // of the places and their neighbours

	// The shares of a claim's terms from which the sources speak of its subject, and from which it is kept unread.
	bearsCover  = 0.5
	unreadCover = 0.6

	closeCover = 0.7 // in one place, from which a claim is kept unless that place says otherwise

	traceEntailment   = 0.05
	sureEntailment    = 0.9
	sureContradiction = 0.95
)

// read judges a claim by the places that its words lead to. Those of the best passage are read first: another may
// only have a word that this one puts differently, and would mislead both the checker and the reader.
func (j *Judge) read(ctx context.Context, s *search) Finding {
	places := s.gather(s.ranked[0])
	if j.checker(s.isEnglish(premise{places: places})) == nil {
		return j.readPlaces(ctx, s, places)
	}
	if own := inFirstPassage(places); len(own) < len(places) && s.cover(own...) >= bearsCover {
		if f := j.readPlaces(ctx, s, own); f.Verdict == Supported {
			return f
		}
	}
	f := j.readPlaces(ctx, s, places)
	if f.Verdict == Unsupported && !f.Vetoed && (f.Contradicted || s.cover(places[0]) >= closeCover) {
		f = j.reconsider(ctx, s, f)
	}
	if clauses := s.claim.clauses(); f.stitched && clauses != nil {
		if each := j.checkAll(ctx, clauses, s.corpora); each.Verdict == Supported {
			return each
		}
	}
	if f.Verdict == Supported && len(f.Backing) == 1 || f.Vetoed && !f.stitched || f.Contradicted {
		return f
	}
	return j.readRunnersUp(ctx, s, f)
}

// readRunnersUp reads the next passages, each by itself, since words may lead to a like passage first. One of
// several may pass by chance, so the checker must be sure. It returns the finding f if none does better.
func (j *Judge) readRunnersUp(ctx context.Context, s *search, f Finding) Finding {
	for _, other := range s.runnersUp() {
		p := s.premise(premiseBytes, inFirstPassage(s.gather(other))...)
		readings := j.ask(ctx, s, p)
		if readings == nil || readings[0].Entailed < sureEntailment {
			continue
		}
		if second := j.decide(ctx, s, p, readings[0], readings[0]); second.Verdict == Supported || second.Score > f.Score {
			return second
		}
	}
	return f
}

// readPlaces judges a claim by some places together.
func (j *Judge) readPlaces(ctx context.Context, s *search, places []*place) Finding {
	p := s.premise(premiseBytes, places...)
	if v := s.veto(p); v != nil && v.against != nil { // no reading could save it
		return s.unread(p)
	}
	readings := j.ask(ctx, s, p)
	if readings == nil {
		return s.unread(p)
	}
	whole, alone := readings[0], readings[0]
	if whole.Entailed < sureEntailment && s.cover(p.places...) >= bearsCover {
		// A checker can miss one sentence among many, so it reads again with nothing around it.
		if bare := s.premise(0, s.needed(p.places)...); bare.text != p.text {
			if readings = j.ask(ctx, s, bare); readings != nil {
				alone = readings[0]
			}
		}
	}
	return j.decide(ctx, s, p, whole, alone)
}

// decide is like [search.decide], but a supported claim must also beat its rivals.
func (j *Judge) decide(ctx context.Context, s *search, p premise, whole, alone llm.Entailment) Finding {
	f := s.decide(p, whole, alone)
	if f.Verdict != Supported {
		return f
	}
	return s.under(f, p, j.vetoByRival(ctx, s, likelier(whole, alone)))
}

// reconsider reads the nearest sentences one by one before a claim that is close to them is left out.
// It is contradicted only if the best one says otherwise, and none entails it.
func (j *Judge) reconsider(ctx context.Context, s *search, f Finding) Finding {
	const nearest = 3
	var singles []premise
	for i, p := range s.ranked[:min(len(s.ranked), nearest)] {
		if i == 0 || s.cover(p) >= bearsCover {
			singles = append(singles, s.premise(0, p))
		}
	}
	readings := j.ask(ctx, s, singles...)
	if readings == nil {
		return f
	}
	unclear := Finding{Verdict: Unclear, Score: unclearScore, Bears: true, Backing: f.Backing, Reason: notQuiteSaid, Features: f.Features}
	if i := slices.IndexFunc(readings, func(e llm.Entailment) bool { return e.Entailed >= supportedScore }); i >= 0 {
		unclear.Backing = s.backing(singles[i].places)
		return unclear
	}
	switch against := readings[0].Contradicted; {
	case f.Contradicted && against >= sureContradiction:
	case against < sureContradiction && s.cover(s.ranked[0]) >= closeCover:
		unclear.Traceless = readings[likeliest(readings)].Entailed < traceEntailment
		return unclear
	default:
		f.Contradicted, f.Reason = false, notSaid
	}
	return f
}

// decide turns a checker's readings of a premise, and of its places alone, into a verdict.
func (s *search) decide(p premise, whole, alone llm.Entailment) Finding {
	entailed := likelier(whole, alone).Entailed
	f := Finding{Score: entailed, Backing: s.backing(p.places), Bears: s.cover(p.places...) >= bearsCover || entailed >= supportedScore}
	if s.isEnglish(p) {
		f.Features = s.features(p, entailed, whole.Contradicted)
		f.Score = Score(f.Features, weights)
	}
	switch f.Verdict = VerdictOf(f.Score); {
	case min(whole.Contradicted, alone.Contradicted) >= sureContradiction && s.cover(p.places[0]) >= bearsCover:
		f = Finding{Verdict: Unsupported, Score: min(f.Score, 0.1), Bears: true, Contradicted: true, Reason: "the source says otherwise"}
	case f.Verdict == Unclear:
		f.Reason, f.Traceless = notQuiteSaid, entailed < traceEntailment
	case f.Verdict == Unsupported:
		f.Reason = notSaid
	}
	if f = s.under(f, p, s.veto(p)); f.Verdict != Supported {
		return f
	}
	// These only withhold support. Raised earlier, they would keep a true claim from its second reading.
	stitch := cmp.Or(s.vetoStitchedDate(p), s.vetoStitchedSubject(p))
	f = s.under(f, p, cmp.Or(stitch, s.vetoIdentifier("its source does not have %q", p.spells)))
	f.stitched = stitch != nil
	return f
}

// unread judges a claim that no checker has read. Words alone cannot confirm it.
func (s *search) unread(p premise) Finding {
	cover, foreign := s.cover(p.places...), s.differs(p.places[0].passage)
	f := Finding{Verdict: Unclear, Score: 0.2 + 0.29*cover, Reason: "there is no checker to read it", Backing: s.backing(p.places), Bears: foreign || cover >= bearsCover}
	if foreign {
		return f
	}
	if v := s.veto(p); v != nil && (v.ceiling == Unsupported || cover >= unreadCover) {
		return s.under(f, p, v)
	}
	if i := slices.IndexFunc(s.terms, func(t term) bool { return t.name && !t.known }); i >= 0 && !stems(s.claim.Question)[s.terms[i].stem] {
		return s.under(f, p, &veto{ceiling: Unsupported, reason: fmt.Sprintf("no source has %q", s.terms[i].spelling)})
	}
	if cover < unreadCover {
		f.Verdict, f.Score, f.Reason = Unsupported, 0.19*cover, notSaid
	}
	return f
}

// under returns a finding as a veto, which may be nil, leaves it. A contradiction quotes one place.
func (s *search) under(f Finding, p premise, v *veto) Finding {
	if v != nil && v.against != nil {
		f.Contradicted, f.Backing = true, s.backing([]*place{v.against})
	} else if f.Contradicted {
		f.Backing = s.backing(p.places[:1])
	}
	switch {
	case v == nil:
		return f
	case v.ceiling == Unsupported:
		f.Verdict, f.Score, f.Reason = Unsupported, min(f.Score, 0.1), v.reason
	case f.Verdict != Unsupported, v.derived && f.Bears && !f.Contradicted:
		f.Verdict, f.Score, f.Reason = Unclear, min(max(f.Score, unclearScore), unclearCeiling), v.reason
	}
	f.Features, f.Vetoed, f.Derived = nil, !v.derived, v.derived
	return f
}
