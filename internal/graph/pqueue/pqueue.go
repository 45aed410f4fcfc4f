// Package pqueue is a typed priority queue over container/heap.
// Layouts depend on the way in which that breaks ties.
package pqueue

import "container/heap"

// A Queue is a binary heap. Items[0] comes out first.
type Queue[T any] struct {
	Items  []T
	Before func(a, b T) bool
	// Moved, if set, is told each item's new index in Items, for Fix and Remove.
	Moved func(item T, index int)
}

// Init orders Items that were set directly.
func (q *Queue[T]) Init() { heap.Init((*adapter[T])(q)) }

// Fix restores the order after the item at an index has changed.
func (q *Queue[T]) Fix(index int) { heap.Fix((*adapter[T])(q), index) }

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	if q.Moved != nil {
		q.Moved(item, len(q.Items))
	}
	q.Items = append(q.Items, item)
	q.Fix(len(q.Items) - 1)
}

// Pop removes the first item.
func (q *Queue[T]) Pop() T { return q.Remove(0) }

// Remove removes the item at an index.
func (q *Queue[T]) Remove(index int) T {
	item := q.Items[index]
	heap.Remove((*adapter[T])(q), index)
	return item
}

// An adapter is a Queue as a [heap.Interface]. No item passes through its Push or Pop, since boxing would allocate.
type adapter[T any] Queue[T]

func (a *adapter[T]) Len() int           { return len(a.Items) }
func (a *adapter[T]) Less(i, j int) bool { return a.Before(a.Items[i], a.Items[j]) }
func (a *adapter[T]) Push(any)           { panic("use Queue.Push") }

func (a *adapter[T]) Pop() any {
	a.Items = a.Items[:len(a.Items)-1]
	return nil
}

func (a *adapter[T]) Swap(i, j int) {
	a.Items[i], a.Items[j] = a.Items[j], a.Items[i]
	if a.Moved != nil {
		a.Moved(a.Items[i], i)
		a.Moved(a.Items[j], j)
	}
}
