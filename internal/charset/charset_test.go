package charset

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestUndeclaredTextReadsRightWhereverItsFirstAccentIs(t *testing.T) {
	for _, n := range []int{0, 30, 200, 2000} {
		for _, want := range []string{
			strings.Repeat("Plain. ", n) + "Grüße, 5 €\n",
			strings.Repeat("Plain. ", n) + "café",
			strings.Repeat("a,b,c\n", n) + "x,y,café",
			"[" + strings.Repeat(`"plain",`, n) + `"Köln"]`,
			"#!/usr/bin/env python\n" + strings.Repeat("pass\n", n) + "# Köln\n",
			"<html>" + strings.Repeat("<p>Plain", n) + strings.Repeat("<p>Köln", n+1),
		} {
			windows, _ := charmap.Windows1252.NewEncoder().String(want)
			for _, saved := range []string{want, windows} {
				if got := string(Decode([]byte(saved), "")); got != want {
					t.Errorf("%d bytes that end in %q end in %q", len(saved), saved[max(0, len(saved)-12):], got[max(0, len(got)-12):])
				}
			}
		}
	}
}
