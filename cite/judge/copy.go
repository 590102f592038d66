package judge

import (
	"hash/maphash"
	"strings"

	"github.com/forage/forage/internal/text"
)

var fingerprintSeed = maphash.MakeSeed()

// fingerprint is the same for sentences that differ only in case, spacing,
// emphasis, footnote marks and the spelling of figures. Signs such as "<" and "?" count.
func fingerprint(s string, tokens []token) uint64 {
	var h maphash.Hash
	h.SetSeed(fingerprintSeed)
	signs := func(gap string) {
		for _, r := range gap {
			if strings.ContainsRune("?？<>≤≥=≠!+/%$€£¥₹", r) && (r != '!' || strings.Contains(gap, "!=")) {
				h.WriteString(string(r))
			}
		}
	}
	end := 0
	for _, t := range tokens {
		if t.figure != nil && footnotePattern().MatchString(s[max(0, t.span.Start-2):min(len(s), t.span.End+1)]) {
			end = t.span.End
			continue
		}
		if signs(s[min(end, t.span.Start):t.span.Start]); t.figure != nil && t.figure.negative {
			h.WriteByte('-')
		}
		h.WriteString(t.folded)
		h.WriteByte(' ')
		end = t.span.End
	}
	signs(s[end:])
	return h.Sum64()
}

const untruths = `myths?|misconceptions?|hoax(?:es)?|rumou?rs?|falsehoods?|fallac(?:y|ies)|urban legends?|(?:false|untrue|debunked|mistaken|wrong) (?:claims?|statements?|beliefs?|ideas?)|` +
	`mythos|mythen|irrt[uü]m\p{L}*|gerüchte?|mythes?|idées? reçues?|mitos?|miti|миф\p{L}*|заблуждени\p{L}+`

var (
	footnotePattern = text.Pattern(`^[.,]\[\d+\]$`)

	// untruthPattern matches a heading or lead-in under which statements are not meant.
	untruthPattern = text.Pattern(`(?i)(?:^|\PL)(?:` + untruths + `|(?:is|are) (?:all )?(?:false|untrue|not true)|falsely|wrongly|claims?:|claimed:)(?:\PL|$)|谣言|误区|誤解|デマ|오해`)

	// retractionPattern matches a sentence that takes back the one before.
	retractionPattern = text.Pattern(`(?i)^\W*(?:(?:but|however|yet|in fact),? )?(?:` +
		`(?:verdict: |rating: )?(?:false|wrong|not true|not so|nonsense|no|falsch|faux|falso)[.!]|(?:fact|reality|truth):|or so |so (?:goes|says|runs) the |` +
		`(?:this|that|it|which|none of (?:this|that))(?: (?:claim|belief|idea|story|statement|report|theory))?(?:['’]s| is| was| has been| turned out to be| proved) (?:\w+ ){0,3}?` +
		`(?:false|untrue|not true|not the case|wrong|incorrect|debunked|disproved|refuted|retracted|a lie|` + untruths + `)\b|` +
		`das (?:stimmt nicht|ist falsch)|c['’]est faux|(?:eso |esto )?es falso|это не так|这是(?:谣言|错误的|假的))`)
)

// repeatsSource reports whether the claim is a whole sentence or row of a source, and means there what it means here.
func (s *search) repeatsSource() bool {
	u := s.copied
	switch {
	case u == nil || u.takenBack() || s.misattributed(u):
		return false
	case u.isRow():
		return s.claim.Header == "" || strings.HasSuffix(strings.ToLower(u.context()), strings.ToLower(s.claim.Header))
	}
	return !s.claim.isFragment(s.tokens) || sentence(u.text()) == text.Line(u.text())
}

// takenBack reports whether the source does not mean what a unit says: it stands
// under "Myths", or the next sentence is "This is false."
func (u *unit) takenBack() bool {
	context := u.context()
	nearest := context[strings.LastIndexByte(context, '\n')+1:]
	if last := u.neighbour(-1); last != nil && strings.HasSuffix(last.text(), ":") {
		nearest = last.text()
	}
	next := u.neighbour(1)
	return untruthPattern().MatchString(nearest) || next != nil && retractionPattern().MatchString(next.text()) && !retractionPattern().MatchString(u.text())
}
