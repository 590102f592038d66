package judge

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/forage/forage/internal/text"
)

// lexeme is what is known of a word, whatever its place.
type lexeme struct {
	word, folded string
	key          string // its stem, or that of the word that stands for its synonyms
	stop         bool
	light        bool // it says little: "various", "typically"
	negation     bool
	denial       bool    // it may stand for a negation: "lack", "rarely"
	subordinator bool    // it opens a clause: "which", "because"
	coordinator  bool    // "and"
	number       float64 // of a number word
	scale        float64 // of "million"
	month        int
	unit         string
	tail         string // the key of the figure that a word such as "go1.22" ends in
	head         string // the key of what comes before that
	languages    uint16 // a bit for each language of which it is a function word
}

// lexemes remembers recent words, as stemming is most of the cost of reading.
var lexemes [1 << 14]atomic.Pointer[lexeme]

func lookUp(word string) *lexeme {
	v := vocabulary()
	slot := &lexemes[maphash.String(v.seed, word)%uint64(len(lexemes))]
	if l := slot.Load(); l != nil && l.word == word {
		return l
	}
	word = strings.Clone(word) // or the cache would hold on to the page
	folded := text.Fold(word)
	l := &lexeme{word: word, folded: folded}
	if known := v.words[folded]; known != nil {
		*l = *known
		l.word, l.folded = word, folded
	}
	acronym := len(word) > 1 && len(word) < 5 && word == strings.ToUpper(word) && word[0] < 0x80
	l.negation = l.negation || strings.HasSuffix(folded, "n't")
	l.stop = l.stop || l.negation || text.IsStop(folded) && (!acronym || folded != "who" && folded != "it" && folded != "un" && folded != "la")
	if i := strings.IndexAny(folded, "0123456789"); i > 0 && strings.Trim(folded[i:], "0123456789.") == "" {
		l.head, l.tail = text.Stem(folded[:i]), "#"+folded[i:]
	}
	stem := text.Stem(folded)
	if l.key == "" {
		l.key = stem
	}
	if known := v.stems[stem]; known != nil {
		l.light, l.denial = l.light || known.light, l.denial || known.denial
		if known.key != "" && l.key == stem {
			l.key = known.key
		}
	}
	if len(word) <= 64 {
		slot.Store(l)
	}
	return l
}

type tables struct {
	seed      maphash.Seed
	words     map[string]*lexeme // by folded form
	stems     map[string]*lexeme
	opposites map[[2]string]bool // by key
	polar     map[string]bool    // the keys that have an opposite
	captions  map[string]bool    // by key
}

var vocabulary = sync.OnceValue(func() *tables {
	v := &tables{maphash.MakeSeed(), map[string]*lexeme{}, map[string]*lexeme{}, map[[2]string]bool{}, map[string]bool{}, map[string]bool{}}
	// each calls set for the words of a list, in which colons join those of one group.
	each := func(in map[string]*lexeme, form func(string) string, list string, set func(l *lexeme, group int, first string)) {
		for i, group := range strings.Fields(list) {
			words := strings.Split(group, ":")
			for _, word := range words {
				if word = form(word); in[word] == nil {
					in[word] = &lexeme{}
				}
				set(in[word], i, words[0])
			}
		}
	}
	words := func(list string, set func(*lexeme, int, string)) { each(v.words, text.Fold, list, set) }
	stems := func(list string, set func(*lexeme, int, string)) { each(v.stems, text.Stem, list, set) }
	words(fillers, func(l *lexeme, _ int, _ string) { l.stop = true })
	words(negations, func(l *lexeme, _ int, _ string) { l.negation = true })
	words(subordinators, func(l *lexeme, _ int, _ string) { l.subordinator = true })
	words(coordinators, func(l *lexeme, _ int, _ string) { l.coordinator = true })
	words(smallNumbers, func(l *lexeme, i int, _ string) { l.number = float64(i + 1) })
	words(tens, func(l *lexeme, i int, _ string) { l.number = float64(10 * (i + 2)) })
	words(scales, func(l *lexeme, i int, _ string) { l.scale = []float64{1e2, 1e3, 1e5, 1e6, 1e7, 1e9, 1e12}[i] })
	words(months, func(l *lexeme, i int, first string) { l.month, l.key = i+1, first })
	words(units, func(l *lexeme, _ int, first string) { l.unit = text.Stem(first) })
	for i, list := range functionWords {
		words(list, func(l *lexeme, _ int, _ string) { l.languages |= 1 << i })
	}
	stems(lightWords, func(l *lexeme, _ int, _ string) { l.light = true })
	stems(denials, func(l *lexeme, _ int, _ string) { l.denial = true })
	stems(synonyms, func(l *lexeme, _ int, first string) { l.key = text.Stem(first) })
	key := func(word string) string {
		if l := v.stems[text.Stem(word)]; l != nil && l.key != "" {
			return l.key
		}
		return text.Stem(word)
	}
	for word := range strings.FieldsSeq(captionWords) {
		v.captions[key(word)] = true
	}
	for pair := range strings.FieldsSeq(opposites) {
		left, right, _ := strings.Cut(pair, "/")
		for a := range strings.SplitSeq(left, ":") {
			for b := range strings.SplitSeq(right, ":") {
				a, b := key(a), key(b)
				v.opposites[[2]string{a, b}], v.opposites[[2]string{b, a}] = true, true
				v.polar[a], v.polar[b] = true, true
			}
		}
	}
	return v
})

const (
	// fillers join or hedge what a sentence says, and claim nothing themselves.
	fillers = `additionally furthermore moreover therefore thus hence finally lastly overall essentially basically instead
		meanwhile similarly likewise consequently ultimately indeed actually simply still yet even yes well etc e.g i.e may
		approximately roughly around nearly almost since due within among via per whereas despite rather quite really`
	negations = `not no never cannot neither nor none nobody nothing nowhere without
		nicht kein keine keinen keiner keinem nie niemals ohne pas jamais aucun aucune nunca ningún ninguna não değil не нет без لا لم لن ليس नहीं`
	// Where commas set clauses off, as in German, Russian and Chinese, no such words are needed.
	subordinators = `but which who whom whose because while whereas although though so where
		aber mais parce pero porque aunque perché maar omdat но لكن لأن लेकिन क्योंकि`
	coordinators = `and und et y и और`
	denials      = `lack fail unable rarely hardly seldom prevent avoid refuse deny impossible absence absent free unlike instead
		rather little less few stop lose difficult hard only unknown unclear unlikely non false myth ban except unless zero`
	lightWords = `use make include various different variety typically usually generally often commonly common sometimes certain specific
		particular important main mainly primarily primary key factor reason result cause lead mean way thing type kind form part example
		instance provide allow help able ability know call refer term consider involve occur happen take get give go come become like
		several number range multiple likely possible possibly potentially significant significantly especially particularly
		order case time people person individual process need require tend seem appear say state report note according based
		create find show work good addition general fact depend relate associate contribute ensure remain continue describe explain
		currently current locate base situate name total`
	smallNumbers = `one:first two:second:twice three:third four:fourth five:fifth six:sixth seven:seventh eight:eighth nine:ninth ten:tenth
		eleven:eleventh twelve:twelfth:dozen thirteen:thirteenth fourteen:fourteenth fifteen:fifteenth sixteen:sixteenth
		seventeen:seventeenth eighteen:eighteenth nineteen:nineteenth`
	tens   = `twenty:twentieth thirty forty fifty sixty seventy eighty ninety`
	scales = `hundred thousand:tausend:тысяч:тыс lakh million:mn:millionen:mio:millions:millones:millón:milhões:milioni:млн:миллиона:миллионов crore
		billion:bn:milliarde:milliarden:mrd:milliard:milliards:miliardi:bilhões:млрд:миллиарда:миллиардов trillion:tn:billionen`
	months = `january:jan february:feb march:mar april:apr may june:jun july:jul august:aug september:sep:sept october:oct november:nov december:dec`
	units  = `percent:pct:prozent dollar:dollars:usd euro:euros:eur pound:pounds:lb:lbs:gbp yen:jpy yuan rupee:rupees cent:cents
		kilometer:kilometers:kilometre:kilometres:km meter:meters:metre:metres:m centimeter:centimeters:centimetre:centimetres:cm
		millimeter:millimeters:millimetre:millimetres:mm nanometer:nanometers:nm mile:miles:mi foot:feet:ft inch:inches yard:yards
		kilogram:kilograms:kg:kilos gram:grams:g milligram:milligrams:mg microgram:micrograms:mcg:µg ton:tons:tonne:tonnes ounce:ounces:oz
		liter:liters:litre:litres:l milliliter:milliliters:millilitres:ml gallon:gallons acre:acres hectare:hectares:ha
		millisecond:milliseconds:ms second:seconds:sec:secs minute:minutes:min:mins hour:hours:hr:hrs:h day:days week:weeks month:months
		year:years:yrs decade:decades century:centuries celsius:c:centigrade fahrenheit:f kelvin mph kph:kmh knot:knots
		byte:bytes bit:bits kb:kib:kilobytes mb:mib:megabytes gb:gib:gigabytes tb:tib:terabytes kbps mbps gbps hz:hertz khz mhz ghz
		watt:watts:w kw:kilowatts mw:megawatts gw:gigawatts kwh mwh gwh twh volt:volts calorie:calories:kcal times:fold am:a.m pm:p.m bc:bce ad:ce`
	synonyms = `increase:rise:rose:grow:raise:boost decrease:reduce:decline:lower:drop:reduction big:large:huge:bigger:larger biggest:largest
		small:tiny:smaller begin:start:commence buy:purchase:acquire die:death:dead:died born:birth build:construct
		show:demonstrate:reveal:indicate help:assist:aid need:require:necessary allow:enable:permit:let get:obtain:receive
		make:create:produce:generate fast:quick:rapid:quickly:faster try:attempt choose:select:pick:choice film:movie doctor:physician
		child:kid car:automobile:vehicle illness:disease:sickness company:firm establish:found:founder:founded
		country:nation harm:damage:harmful change:alter:modify keep:maintain:retain difficult:hard:harder whole:entire
		researcher:scientist job:employment marry:marriage:wed win:winner:victory write:author:writer use:utilize:usage
		usa:america:american:us uk:britain:british enough:sufficient stop:cease:halt remove:eliminate:delete correct:accurate`
	opposites = `increase/decrease:fall more:greater/less:fewer most/least:fewest before/after above:over/below:under high:higher/low:lower highest/lowest
		big/small biggest/smallest long:longer/short:shorter longest/shortest fast/slow:slower fastest/slowest early:earlier/late:later
		old:older/young:younger:new:newer oldest/youngest:newest good:better/bad:worse best/worst win/lose gain:profit/loss buy/sell
		north:northern/south:southern east:eastern/west:western hot:warm:warmer/cold:cool:colder:cooler true/false positive/negative
		accept:approve/reject support/oppose allow/ban:forbid:prohibit:prevent:disable add/remove include/exclude import/export
		open/close begin/end:stop born/die success:succeed:pass/fail:failure strong:stronger/weak:weaker maximum/minimum majority/minority
		always:often/rarely safe/dangerous public/private man:male/woman:female father/mother son/daughter husband/wife
		guilty/innocent convict/acquit inside:internal/outside:external cheap:cheaper/expensive easy:easier/difficult first/last
		up/down left/right rich/poor heavy:heavier/lighter confirm:admit/deny improve/worsen`
)

// functionWords tell apart the languages that are written in Latin letters.
var functionWords = [...]string{
	`the of and to is was that for with are by from this it has have were which its at be their not as in a an on`,
	`der die das und ist von mit den dem des ein eine einer nicht für auf wurde sind im zu sich auch bei wird hat er sie aus nach am um in an es wie wer wann`,
	`le la les des est et une un du dans pour qui que au aux sur par avec été sont de en il elle a`,
	`el la los las es y una un del en por que con para fue se su de al como son tiene a`,
	`il la di che è e un una per del della con sono nel nella gli le si ha dei stato in a`,
	`o os as é e um uma do da dos das em que com para foi não no na de por a`,
	`de het een en van is dat op met voor zijn werd niet door aan ook heeft in`,
	`ve bir bu ile için olarak olan da de daha çok en olup yılında`,
	`och og att är er en ett et som på av af för med har den det till til blev i`,
	`w i z na się jest nie do że przez oraz roku był od je v se ve`,
	`yang dan di dari adalah dengan untuk pada ini itu dalam oleh`,
	`là và của có được trong các những với cho không năm`,
}

const german = 1
