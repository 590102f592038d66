package text

import (
	"strconv"
	"strings"
	"testing"
)

func TestACacheGivesEachWordItsOwnValue(t *testing.T) {
	var cache WordCache[string]
	computed := 0
	upper := func(word string) string { computed++; return strings.ToUpper(word) }
	const words = 3 * len(cache.slots) // so that they displace each other
	for i := range words {
		word := "w" + strconv.Itoa(i)
		for range 2 {
			if got := *cache.Get(word, upper); got != strings.ToUpper(word) {
				t.Fatalf("%s gave %s", word, got)
			}
		}
	}
	if computed != words {
		t.Errorf("computed %d values for %d words", computed, words)
	}
}
