// Package dates reads the dates that pages, feeds and search services give.
package dates

import (
	"net/mail"
	"strings"
	"time"
)

var layouts = [...]string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z0700", time.DateTime, time.DateOnly,
	"2006/1/2", "20060102", time.RFC1123Z, time.RFC1123, "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
}

// Parse reads the forms of date that are not ambiguous. It gives zero for any
// other, for a placeholder such as the year 1, and for what JSON cannot hold.
func Parse(s string) time.Time {
	if s = strings.TrimSpace(s); s == "" {
		return time.Time{}
	}
	for _, candidate := range [...]string{s, s[:min(len(s), len(time.DateOnly))]} {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, candidate); err == nil && plausible(t) {
				return t
			}
		}
	}
	if t, err := mail.ParseDate(s); err == nil && plausible(t) {
		return t
	}
	return time.Time{}
}

func plausible(t time.Time) bool {
	_, err := t.MarshalJSON()
	return err == nil && t.Year() > 1000 && t.Year() < 9999
}
