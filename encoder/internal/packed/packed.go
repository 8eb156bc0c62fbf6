// Package packed finds the sequences in rows that lie end to end.
package packed

import (
	"cmp"
	"slices"
)

// Starts returns each sequence's first row.
func Starts(lengths []int) []int {
	starts := make([]int, len(lengths))
	for i := 1; i < len(lengths); i++ {
		starts[i] = starts[i-1] + lengths[i-1]
	}
	return starts
}

// LongestFirst returns the sequences' numbers by falling length, and equal ones in order.
func LongestFirst(lengths []int) []int {
	order := make([]int, len(lengths))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	return order
}
