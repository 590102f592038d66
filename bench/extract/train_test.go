package main

import (
	"slices"
	"testing"
)

func TestLabelsGoToTheArticleAndNotItsTeaser(t *testing.T) {
	p := &page{
		HTML: "<p>Home<p>the tide rose at noon<p>Shop<h1>Tides</h1><p>the tide rose at noon<p>and fell again by six<p>Imprint",
		Text: "Tides\nThe tide rose at noon, and fell again by six.",
	}
	prepare([]*page{p})
	if want := []float32{0, 0, 0, 1, 1, 1, 0}; !slices.Equal(p.labels, want) {
		t.Errorf("got %v, want %v", p.labels, want)
	}
}

func TestSubdomainsShareAFold(t *testing.T) {
	a, b := page{ID: "a", URL: "https://www.example.co.uk/a"}, page{ID: "b", URL: "http://blog.example.co.uk/"}
	other := page{ID: "c", URL: "https://other.co.uk/"}
	if a.site() != b.site() || a.site() == other.site() {
		t.Error("sites are not told apart by registered domain")
	}
}
