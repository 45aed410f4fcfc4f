// Package lru finds the misses of set-associative tables with LRU replacement.
//
// It takes a run in batches, through short loops that each do one thing. [Units]
// turns steps into accesses, and a [Table] turns accesses into its misses, which
// are accesses again. Each keeps the position of its step, so any can be charged to it.
// A [Cache] does both at once, where only the misses are wanted.
//
// Misses take most of the time. On a compiler's run, none of these was quicker: sets packed
// in words and updated without a branch, dropping the accesses to a set's newest item first,
// and visiting each distinct step of a stretch once for several layouts.
package lru

import "slices"

// An Access is the use of an item by one step of a batch. Items are numbered from 1.
// Adding 1 gives the same step's access to the next item.
type Access uint64

// NewAccess returns the access to an item by the step at a position.
func NewAccess(item uint32, at int) Access { return Access(at)<<32 | Access(item) }

// Item returns what is used.
func (a Access) Item() uint32 { return uint32(a) }

// At returns the position of the step in its batch.
func (a Access) At() int { return int(a >> 32) }

// Count returns 1 for true. A loop keeps a value without a branch by
// writing it in any case, and adding this to the length.
func Count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Room returns a slice of length n to write over, in the memory of s if that is enough.
func Room[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
