// Package lists has the two operations on slices that reports keep needing, and package slices lacks.
package lists

// Map returns what f gives for each item. The result is never nil.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// GroupBy puts the items with equal keys together. Groups, and the items in each, keep the order in which they appear.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		at, seen := index[key]
		if !seen {
			at, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
