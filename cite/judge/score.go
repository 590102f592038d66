package judge

import (
	"math"

	"github.com/forage/forage/llm"
)

// The checker's probabilities are too harsh on a long claim that the source has nearly word for
// word, and too kind to a short one. A logistic model corrects that; bench/cite fits its weights.

// The scores from which a claim is supported, and under which it is unsupported.
const (
	supportedScore = 0.5
	unclearScore   = 0.2
	unclearCeiling = 0.45 // of a claim that is held back from being supported
)

// leastEntailed is the checker's probability under which no words can make a claim supported.
// Between that and a half, the source must have most of the claim's words.
const leastEntailed = 0.15

// FeatureNames returns what the logistic model sees, in order.
func FeatureNames() []string {
	return []string{"bias", "entailment", "contradiction", "cover", "length", "entailment × length", "cover × length", "names and figures, if no name is missing"}
}

func (s *search) features(p premise, entailed, contradicted float64) []float64 {
	cover, specifics, missing := 0.0, 0.0, false
	for i, credit := range credits(s.terms, tokenize(p.text, english)) {
		t := s.terms[i]
		cover, missing = cover+credit*t.weight/s.total, missing || t.name && credit == 0
		if t.weight > 1 {
			specifics++
		}
	}
	if missing {
		specifics = 0
	}
	length := clamp(math.Log1p(float64(len(s.terms)))-2, -1, 1) // 0 at six terms
	doubt := clamp(logOdds(contradicted)+5, 0, 2.5)             // from about 1% to 8%, where it tells most
	return []float64{1, logOdds(entailed), doubt, cover, length, logOdds(entailed) * length, (cover - 0.8) * length, math.Sqrt(min(specifics, 9))}
}

// Score returns the score that weights give to the features of a finding.
func Score(features, weights []float64) float64 {
	sum := 0.0
	for i, x := range features {
		sum += weights[i] * x
	}
	score := 1 / (1 + math.Exp(-sum))
	if entailed, cover := features[1], features[3]; entailed < logOdds(leastEntailed) || entailed < logOdds(supportedScore) && cover < unreadCover {
		return min(score, unclearCeiling)
	}
	return score
}

// VerdictOf returns the verdict that goes with a score.
func VerdictOf(score float64) Verdict {
	switch {
	case score >= supportedScore:
		return Supported
	case score >= unclearScore:
		return Unclear
	}
	return Unsupported
}

func logOdds(p float64) float64 { return math.Log(max(p, 1e-3) / max(1-p, 1e-3)) }

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// likelier returns the reading that better supports a claim.
func likelier(a, b llm.Entailment) llm.Entailment {
	if b.Entailed > a.Entailed {
		return b
	}
	return a
}
