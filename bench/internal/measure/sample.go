package measure

import (
	"fmt"
	"slices"
)

// Sample is a set of measurements.
type Sample []float64

// Of takes a measurement from each item.
func Of[T any](items []T, value func(T) float64) (s Sample) {
	for _, item := range items {
		s = append(s, value(item))
	}
	return s
}

// Median returns the middle of a sample that is not empty.
func (s Sample) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// String gives the median, and the range where there is one.
func (s Sample) String() string {
	if len(s) == 0 {
		return "–"
	}
	least, most := Number(slices.Min(s)), Number(slices.Max(s))
	if least == most {
		return least
	}
	return fmt.Sprintf("%s (%s–%s)", Number(s.Median()), least, most)
}

// Number writes x with at least two digits that count.
func Number(x float64) string {
	switch whole := int(x + 0.5); {
	case whole >= 1000:
		return fmt.Sprintf("%d,%03d", whole/1000, whole%1000)
	case x >= 10 || x == float64(whole):
		return fmt.Sprint(whole)
	}
	return fmt.Sprintf("%.2g", x)
}
