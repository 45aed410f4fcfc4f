// Package pqueue is a typed priority queue. It breaks ties as container/heap does, which layouts
// depend on, but without the calls through an interface.
package pqueue

// A Queue is a binary heap. Items[0] comes out first.
type Queue[T any] struct {
	Items  []T
	Before func(a, b T) bool
	// Moved, if set, is told each item's new index in Items, for Fix and Remove.
	Moved func(item T, index int)
}

// Init orders Items that were set directly.
func (q *Queue[T]) Init() {
	for i := len(q.Items)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

// Fix restores the order after the item at an index has changed.
func (q *Queue[T]) Fix(index int) {
	if q.sink(index) != index {
		return
	}
	item := q.Items[index]
	for ; index > 0 && q.Before(item, q.Items[(index-1)/2]); index = (index - 1) / 2 {
		q.put(q.Items[(index-1)/2], index)
	}
	q.put(item, index)
}

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	q.Items = append(q.Items, item)
	q.Fix(len(q.Items) - 1)
}

// Pop removes the first item.
func (q *Queue[T]) Pop() T { return q.Remove(0) }

// Remove removes the item at an index.
func (q *Queue[T]) Remove(index int) T {
	item, last := q.Items[index], len(q.Items)-1
	if q.Items[index], q.Items = q.Items[last], q.Items[:last]; index < last {
		q.Fix(index)
	}
	return item
}

// sink moves an item down past those that come before it, and returns its new index.
func (q *Queue[T]) sink(index int) int {
	item := q.Items[index]
	for child := 2*index + 1; child < len(q.Items); index, child = child, 2*child+1 {
		if child+1 < len(q.Items) && q.Before(q.Items[child+1], q.Items[child]) {
			child++
		}
		if !q.Before(q.Items[child], item) {
			break
		}
		q.put(q.Items[child], index)
	}
	q.put(item, index)
	return index
}

func (q *Queue[T]) put(item T, index int) {
	if q.Items[index] = item; q.Moved != nil {
		q.Moved(item, index)
	}
}
