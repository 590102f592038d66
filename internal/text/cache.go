package text

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// WordCache remembers what was worked out for recent words, in a fixed amount of memory.
// The zero value is empty. It is safe for concurrent use.
type WordCache[V any] struct {
	slots [1 << 14]atomic.Pointer[cachedWord[V]]
}

type cachedWord[V any] struct {
	word  string
	value V
}

var cacheSeed = maphash.MakeSeed()

// Get returns the value of a word, and calls compute if it is not remembered. The caller must not change it.
func (c *WordCache[V]) Get(word string, compute func(word string) V) *V {
	slot := &c.slots[maphash.String(cacheSeed, word)%uint64(len(c.slots))]
	if known := slot.Load(); known != nil && known.word == word {
		return &known.value
	}
	word = strings.Clone(word) // or the cache would hold on to the page
	entry := &cachedWord[V]{word, compute(word)}
	if len(word) <= longestWord {
		slot.Store(entry)
	}
	return &entry.value
}
