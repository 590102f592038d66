package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first used, so that a
// package can declare its own at no cost to the start of the process.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
