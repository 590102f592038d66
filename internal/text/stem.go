package text

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// longestWord is the most bytes of a word that is stemmed or cached.
const longestWord = 64

// Stem folds word and strips its inflection, so that the forms of one word
// compare equal. The script chooses the rules: English for Latin letters,
// Russian for Cyrillic, and light ones for Hebrew, Arabic and Hindi. A figure loses
// its thousands commas.
func Stem(word string) string { return stemFolded(Fold(word)) }

// IsStop reports whether word, in any case, is a function word such as "the"
// or "what". Negations are among them; "us" and "may" are not.
func IsStop(word string) bool { return stopWords()[Fold(word)] }

func stemFolded(word string) string {
	if before, after, ok := strings.Cut(word, "'"); ok { // "Ada's", "Ankara'da", "l'homme"
		if word = before; len(after) > len(before) && len(before) <= 2 {
			word = after
		}
	}
	r := first(word)
	switch {
	case r >= '0' && r <= '9':
		if i := strings.LastIndexByte(word, ','); i >= 0 && len(word)-i > 3 {
			return strings.ReplaceAll(word, ",", "")
		}
	case len(word) > longestWord:
	case r < 0x250:
		if len(word) > 1 && word[1] == '.' {
			return strings.ReplaceAll(word, ".", "")
		}
		if base, ok := irregular()[word]; ok {
			word = base
		}
		return snowball(english.Stem, word)
	case r >= 0x400 && r <= 0x4ff:
		return snowball(russian.Stem, word)
	case r >= 0x5d0 && r <= 0x5ea:
		word = strip(word, strings.CutPrefix, "וה", "שה", "מה", "וב", "ול", "ה", "ב", "ל", "ו")
		return strip(word, strings.CutSuffix, "ים", "ות", "ה", "ו", "ת", "י")
	case r >= 0x600 && r <= 0x6ff:
		word = strip(word, strings.CutPrefix, "وال", "بال", "كال", "فال", "لل", "ال", "و")
		return strip(word, strings.CutSuffix, "ها", "ان", "ات", "ون", "ين", "ية", "يه", "ة", "ه", "ي", "ا")
	case r >= 0x900 && r <= 0x97f:
		return strip(word, strings.CutSuffix, "ियों", "ियां", "ियाँ", "ाओं", "ाएं", "ाएँ", "ों", "ें", "ता", "ती", "ते", "ना", "ने", "ा", "ी", "े", "ो", "ि")
	}
	return word
}

// snowballStems is shared by selection, checking and memory, which all stem the same pages.
var snowballStems WordCache[string]

func snowball(stem func(*snowballstem.Env) bool, word string) string {
	return *snowballStems.Get(word, func(word string) string {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	})
}

// strip cuts the first of the affixes that leaves three characters.
func strip(word string, cut func(s, affix string) (string, bool), affixes ...string) string {
	for _, affix := range affixes {
		if rest, ok := cut(word, affix); ok && utf8.RuneCountInString(rest) >= 3 {
			return rest
		}
	}
	return word
}

// irregular maps English forms that no suffix rule reaches to their base.
var irregular = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for group := range strings.FieldsSeq(`win:won write:wrote:written buy:bought sell:sold build:built make:made take:took:taken
		give:gave:given begin:began:begun become:became lead:led hold:held lose:lost pay:paid say:said tell:told run:ran
		meet:met send:sent spend:spent choose:chose:chosen speak:spoke:spoken break:broke:broken grow:grew:grown
		fall:fell:fallen rise:risen sing:sang:sung teach:taught fight:fought bring:brought catch:caught think:thought
		know:knew:known see:seen show:shown draw:drew:drawn drive:drove:driven fly:flew:flown keep:kept come:came get:got
		steal:stole:stolen strike:struck throw:threw:thrown wear:wore:worn eat:ate:eaten sink:sank:sunk seek:sought
		child:children woman:women man:men foot:feet tooth:teeth mouse:mice wife:wives`) {
		forms := strings.Split(group, ":")
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})

// englishStops are English function words.
const englishStops = `a about after again all also although am an and any are as at be because been before being between both but by can
	could did do does doing during each either for from had has have having he her here hers herself him himself his how
	however i if in into is it its itself just me might more most much my neither no nor not of on only onto or other our
	ours own same shall she should so some such than that the their theirs them themselves then there these they this those
	though through to too until upon very was we were what when where whether which while who whom whose why will with
	would you your yours many it's that's there's what's who's he's she's i'm i've we're we've they're you're
	don't doesn't didn't isn't aren't wasn't weren't can't cannot won't hasn't haven't hadn't wouldn't couldn't shouldn't`

// stopWords holds the commonest function words of several languages, less
// those that mean something in English ("die", "war", "son").
var stopWords = sync.OnceValue(func() map[string]bool {
	return Set(Fold(englishStops + `
		der das dem des ein eine einer eines einem einen und oder ist sind wird werden wurde wurden von vom zu zum zur im auf für
		aus bei nach sich nicht auch als dass es sie er wie wer wo wann warum welche welcher welches welchen welchem viele
		el la los las un una unos unas y de del en que por para se su sus lo como cuál cuáles quién quiénes cuándo dónde
		cuanto cuántos cuántas fue fueron le les une du et est sont dans sur avec qui quel quelle quels quelles où ce cette au aux
		il di che della gli da os um uma em não qual quem het een zijn
		ve bir bu ile için ne nedir hangi hangisi kim kimdir kaç nasıl nerede neden olan olarak
		и в во на с со к по из у о об от за для не что как кто где когда почему сколько какой какая какое какие каких каком какого
		это был была было были он она они его её их а но или ли же
		في من على إلى عن ما ماذا متى أين كيف كم هل هو هي التي الذي أن كان كانت هذا هذه مع أو و
		का की के को में से पर है हैं था थी थे और या ने एक यह वह क्या कौन कब कहाँ किस कितने कितनी क्यों कैसे लिए गया
		什么 什麼 哪些 哪个 哪里 多少 如何 怎么 为什 是什 是谁 です ます`))
})
