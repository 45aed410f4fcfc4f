// Package seq holds the operations on slices that the searches share.
package seq

import "slices"

// UpTo returns 0, 1, and so on up to n-1.
func UpTo[T int | int32](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i)
	}
	return s
}

// Runs cuts s between any two neighbours that do not belong together. The runs share its memory.
func Runs[S ~[]T, T any](s S, together func(a, b T) bool) (runs []S) {
	start := 0
	for i := 1; i <= len(s); i++ {
		if i == len(s) || !together(s[i-1], s[i]) {
			runs, start = append(runs, s[start:i:i]), i
		}
	}
	return runs
}

// Rotate moves s[first:] in front of s[:first].
func Rotate[T any](s []T, first int) {
	slices.Reverse(s[:first])
	slices.Reverse(s[first:])
	slices.Reverse(s)
}

// Sum adds up the values of the elements of s.
func Sum[T any](s []T, value func(T) int) (sum int) {
	for _, x := range s {
		sum += value(x)
	}
	return sum
}
