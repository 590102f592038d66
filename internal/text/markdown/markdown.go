// Package markdown writes code into Markdown so that nothing in it can end it early.
package markdown

import "strings"

// CodeSpan returns a line of code as an inline span.
func CodeSpan(code string) string {
	mark := backticks(code, 1)
	if len(mark) > 1 {
		code = " " + code + " "
	}
	return mark + code + mark
}

// CodeBlock returns code between fences, with no line end after the last.
func CodeBlock(code, language string) string {
	fence := backticks(code, 3)
	return fence + language + "\n" + code + "\n" + fence
}

// backticks returns a run of at least n that is longer than any in code.
func backticks(code string, n int) string {
	for run, i := 0, strings.IndexByte(code, '`'); i >= 0 && i < len(code); i++ {
		if run++; code[i] != '`' {
			run = 0
		}
		n = max(n, run+1)
	}
	return strings.Repeat("`", n)
}
