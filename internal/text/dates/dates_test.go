package dates

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for _, s := range []string{
		"2026-03-02", " 2026-03-02T09:00:00.000+01:00 ", "2026-03-02 09:00:00+0100", "2026-03-02, at nine", "2026/3/2",
		"March 2, 2026", "2 Mar 2026", "Mon, 02 Mar 2026 09:00:00 GMT", "Mon, 2 Mar 26 09:00 +0100",
	} {
		if got := Parse(s).Format(time.DateOnly); got != "2026-03-02" {
			t.Errorf("%q gave %s", s, got)
		}
	}
	for _, s := range []string{"", "soon", "01/02/2026", "0000-01-01T00:00:00+01:00", "0001-01-01", "9999-12-31T23:00:00-05:00"} {
		if got := Parse(s); !got.IsZero() {
			t.Errorf("%q gave %s", s, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2026-03-02T09:00:00+24:00")
	f.Fuzz(func(t *testing.T, s string) {
		for _, date := range []time.Time{Parse(s), Parse(s).UTC()} {
			if _, err := date.MarshalJSON(); err != nil {
				t.Errorf("%q: %v", s, err)
			}
		}
	})
}
