// Package checking measures and trains the sentence checker on labelled claims.
package checking

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/cite"
	"github.com/forage/forage/internal/judge"
	"github.com/forage/forage/internal/text"
)

// row is a claim that people labelled.
type row struct {
	ID        string   `json:"id"`
	Set       string   `json:"set"`
	Claim     string   `json:"claim"`
	Evidence  []string `json:"evidence"`
	Supported bool     `json:"supported"`

	corpus  *judge.Corpus
	finding judge.Finding
}

// written is the set of sentences that models wrote from passages, as forage's are.
const written = "lfqa"

func load(dir string) ([]*row, error) {
	rows, err := dataset.Load[*row](dir)
	for _, r := range rows {
		passages := make([]judge.Passage, len(r.Evidence))
		for i, words := range r.Evidence {
			passages[i].Text = words
		}
		r.corpus = judge.NewCorpus(passages)
		r.finding = r.corpus.Judge(judge.Claim{Text: r.Claim})
	}
	return rows, err
}

// tally counts verdicts against labels.
type tally struct{ good, bad, goodPassed, badPassed, goodLost, badLost float64 }

func (t *tally) add(supported bool, v judge.Verdict) {
	all, passed, lost := &t.bad, &t.badPassed, &t.badLost
	if supported {
		all, passed, lost = &t.good, &t.goodPassed, &t.goodLost
	}
	*all++
	switch v {
	case judge.Supported:
		*passed++
	case judge.Unsupported:
		*lost++
	}
}

func percent(part, whole float64) float64 { return 100 * part / max(whole, 1) }

func (t tally) recall() float64    { return percent(t.goodPassed, t.good) }
func (t tally) precision() float64 { return percent(t.goodPassed, t.goodPassed+t.badPassed) }
func (t tally) balanced() float64  { return (t.recall() + 100 - percent(t.badPassed, t.bad)) / 2 }

type tallies map[string]tally

func count(rows []*row, verdict func(*row) judge.Verdict) tallies {
	all := tallies{}
	for _, r := range rows {
		t := all[r.Set]
		t.add(r.Supported, verdict(r))
		all[r.Set] = t
	}
	return all
}

func (all tallies) mean() float64 {
	sum := 0.0
	for _, t := range all {
		sum += t.balanced()
	}
	return sum / float64(len(all))
}

// overlap is the baseline: a claim passes if 69% of its words, stop words aside, are in its evidence.
func overlap(claim string, evidence map[string]bool) judge.Verdict {
	own, found := wordSet(claim), 0
	for word := range strings.FieldsSeq(baselineStops) {
		delete(own, word)
	}
	for word := range own {
		if evidence[word] {
			found++
		}
	}
	if float64(found)/float64(max(1, len(own))) >= 0.69 {
		return judge.Supported
	}
	return judge.Unsupported
}

const baselineStops = "a an and are as at be been by for from had has have he her his in is it its of on or she that the their they this to was were which with"

func wordSet(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, s := range texts {
		for _, word := range strings.FieldsFunc(strings.ToLower(s), isSeparator) {
			set[word] = true
		}
	}
	return set
}

// Report prints the checker's figures on the claims in dir, as Markdown tables.
func Report(w io.Writer, dir string) error {
	rows, err := load(dir)
	if err != nil {
		return err
	}
	var sets []string
	times := map[string][]time.Duration{}
	shipped := count(rows, func(r *row) judge.Verdict {
		if !slices.Contains(sets, r.Set) {
			sets = append(sets, r.Set)
		}
		start := time.Now()
		s := cite.Judge(r.Claim, r.Evidence)
		times[r.Set] = append(times[r.Set], time.Since(start))
		return judge.Verdict(s.Verdict)
	})
	fmt.Fprintf(w, "| balanced accuracy | %s | mean | %[2]s precision | %[2]s recall | %[2]s correct, left out | %[2]s wrong, left out |\n|%[3]s\n",
		strings.Join(sets, " | "), written, strings.Repeat("---|", len(sets)+6))
	line := func(name string, all tallies) {
		fmt.Fprintf(w, "| %s |", name)
		for _, set := range sets {
			fmt.Fprintf(w, " %.1f |", all[set].balanced())
		}
		t := all[written]
		fmt.Fprintf(w, " %.1f | %.1f | %.1f | %.1f | %.1f |\n", all.mean(), t.precision(), t.recall(), percent(t.goodLost, t.good), percent(t.badLost, t.bad))
	}
	line("word overlap", count(rows, func(r *row) judge.Verdict { return overlap(r.Claim, wordSet(r.Evidence...)) }))
	line("forage, cross-validated", crossValidate(rows))
	line("forage, as shipped", shipped)
	line("forage, on its own drafts", count(rows, func(r *row) judge.Verdict { return r.corpus.Judge(judge.Claim{Text: r.Claim, Strict: true}).Verdict }))

	fmt.Fprint(w, "\nMedian time for one claim, with the reading of its evidence:")
	for _, set := range sets {
		slices.Sort(times[set])
		fmt.Fprintf(w, " %s %.2f ms;", set, times[set][len(times[set])/2].Seconds()*1000)
	}
	fmt.Fprint(w, " one thread.\n\n")
	reportMutations(w, rows)
	return nil
}

// Errors lists how often each rule objects to right and to wrong claims, the right
// ones that it objects to, and the changed sentences that pass.
func Errors(w io.Writer, dir string) error {
	rows, err := load(dir)
	if err != nil {
		return err
	}
	quote := func(f judge.Finding) string {
		if len(f.Backing) == 0 {
			return ""
		}
		return text.Shorten(text.Line(f.Backing[0].Quote), 300)
	}
	m := fit(rows)
	rules := map[string][2]int{}
	for _, r := range rows {
		if f := r.finding; f.Rule != "" && m.odds(r) >= m.accept {
			n := rules[r.Set+": "+f.Rule]
			if n[1]++; r.Supported {
				n[0]++
				fmt.Fprintf(w, "objected\t%s\t%s\t%s\t%s\t%s\n", f.Rule, r.Set, f.Reason, r.Claim, quote(f))
			}
			rules[r.Set+": "+f.Rule] = n
		}
	}
	for rule, n := range rules {
		fmt.Fprintf(w, "rule\t%s\t%d right\t%d wrong\n", rule, n[0], n[1]-n[0])
	}
	eachMutant(rows, func(r *row, kind mutation, copied bool, claim string) {
		if f := r.corpus.Judge(judge.Claim{Text: claim}); (f.Verdict == judge.Supported) != kind.harmless {
			fmt.Fprintf(w, "mutant\t%s\tcopied: %t\t%s\t%s\t%s\n", kind.name, copied, f.Reason, claim, quote(f))
		}
	})
	return nil
}
