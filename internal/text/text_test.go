package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSentences(t *testing.T) {
	for _, marked := range []string{ // ¦ stands where a sentence ends
		"Dr. Ada paid $3.50 on Jan. 5.¦ J. R. Smith did not!¦ Why?",
		"It is sold in the U.S.¦ The U.S. Senate objects, e.g. Sen. Roe.",
		`"Go away."¦ "Why?" she asked.¦ iPhones rang.`,
		"It opened in 1990. [1][2]¦ It closed.[3]¦ No. 5 stayed.",
		"1. Mix the flour¦\n2. Bake it¦\n\nServe",
		"This line was wrapped by an editor that keeps lines short, said\nMary on Monday.¦\nA title¦\nThe end.",
		"Am 3. Oktober kam er.¦ Sie war 12.¦ Dann ging sie.",
		"他说：“你好。”¦她笑了！¦为什么?¦不知道",
		"यह घर है।¦ वह बड़ा है।",
		"أين البيت؟¦ هو هناك.¦ شكرا",
		"กรุงเทพมหานครเป็นเมืองหลวงและนครที่มีประชากรมากที่สุดของประเทศไทยในปัจจุบัน¦ เมืองนี้ ตั้งอยู่ริมแม่น้ำ",
	} {
		s := strings.ReplaceAll(marked, "¦", "")
		var got, want []string
		for _, span := range Sentences(s) {
			got = append(got, span.Of(s))
		}
		for sentence := range strings.SplitSeq(marked, "¦") {
			want = append(want, strings.TrimSpace(sentence))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for s, want := range map[string]string{
		"Who won the U.S. elections?":    "win us elect",
		"Ada’s café sold 1,200 of v1.22": "ada cafe sell 1200 v1.22",
		"北京大学 in 2020年":                  "北京 京大 大学 2020 年",
		"น้ำดี":                          "น้ำ ำดี",
		"Столицы столица":                "столиц столиц",
		"المكتبات مكتبة ٢٠":              "مكتب مكتب 20",
		"किताबें किताबों":                "किताब किताब",
	} {
		if got := strings.Join(Terms(s), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", s, got, want)
		}
	}
}

// checkSplit holds that sentences are ordered and lose nothing but white space.
func checkSplit(t interface{ Fatalf(string, ...any) }, s string) {
	end := 0
	for _, span := range Sentences(s) {
		if span.Start < end || span.End <= span.Start || strings.TrimSpace(s[end:span.Start]) != "" {
			t.Fatalf("bad sentence %v after %d in %q", span, end, s)
		}
		end = span.End
	}
	if strings.TrimSpace(s[end:]) != "" {
		t.Fatalf("lost the end of %q", s)
	}
	for span := range Words(s) {
		if word := span.Of(s); word == "" || !utf8.ValidString(word) {
			t.Fatalf("bad word %q in %q", word, s)
		}
	}
	Terms(s)
}

func TestSplittingLosesNothing(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aAU1 .,'!\n[]\"。北น้ й…’"))
	rapid.Check(t, func(t *rapid.T) { checkSplit(t, rapid.StringOf(letters).Draw(t, "text")) })
}

func FuzzSplit(f *testing.F) {
	f.Add("Dr. Ada’s 1,200.5 U.S. cafés.[1] 北京。\nน้ำ")
	f.Fuzz(func(t *testing.T, s string) { checkSplit(t, s) })
}

func TestCleanDropsTerminalStylingWhole(t *testing.T) {
	for styled, want := range map[string]string{
		"\x1b[1;32mpassed\x1b[0m\x1b(B\x1b[?25h":                      "passed",
		"\x1b]0;title\a\x1b]8;;https://a.test\x1b\\a\x1b]8;;\x1b\\ b": "a b",
		"N\bNÄ\bÄ _\bo_\bk":                                           "NÄ ok",
		"\ba stray\x1b one\b, and a[32m]\b":                           "a stray one, and a[32m]",
		"\x1b]never closed\nnext\a":                                   "]never closed\nnext",
	} {
		if got := Clean(styled); got != want {
			t.Errorf("%q gives %q", styled, got)
		}
	}
}
