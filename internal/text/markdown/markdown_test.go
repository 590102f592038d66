package markdown

import "testing"

func TestCodeCannotEndItsFence(t *testing.T) {
	if got := CodeSpan("a `b`"); got != "`` a `b` ``" {
		t.Error(got)
	}
	if got := CodeBlock("```\nx", "md"); got != "````md\n```\nx\n````" {
		t.Error(got)
	}
}

func TestUnescapeUndoesOneLevel(t *testing.T) {
	for source, want := range map[string]string{
		`a \* b &amp; <c> "d"`: `a * b & <c> "d"`,
		`\&amp; and &#38;lt;`:  "&amp; and &lt;",
		`C:\dir &#27;[0m`:      `C:\dir `,
	} {
		if got := Unescape([]byte(source)); got != want {
			t.Errorf("%s became %q", source, got)
		}
	}
}
