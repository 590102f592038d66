package membudget

import (
	"os"
	"runtime"
	"runtime/debug"
)

// startPercent has the first collection at a heap of 16 MB, since Go's first is at 4 MB for every 100.
const startPercent = 400

// DelayFirstCollection skips the collections of a small heap, which take a tenth of an ordinary
// run's CPU time. After the first, the collector works as usual. It does nothing if GOGC is set.
func DelayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(startPercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
