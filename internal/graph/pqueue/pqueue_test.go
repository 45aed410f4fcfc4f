package pqueue

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheLeastComesFirstAndEachItemKnowsItsIndex(t *testing.T) {
	type item struct{ key, index int }
	r := rand.New(rand.NewPCG(1, 2))
	q := Queue[*item]{Before: func(a, b *item) bool { return a.key < b.key }, Moved: func(it *item, i int) { it.index = i }}
	var live []*item
	for range 2000 {
		switch i, choice := r.IntN(len(live)+1), r.IntN(4); {
		case i == len(live) || choice < 2:
			live = append(live, &item{key: r.IntN(50)})
			q.Push(live[len(live)-1])
		case choice == 2:
			live[i].key = r.IntN(50)
			q.Fix(live[i].index)
		default:
			require.Same(t, live[i], q.Remove(live[i].index))
			live = slices.Delete(live, i, i+1)
		}
	}
	slices.SortFunc(live, func(a, b *item) int { return a.key - b.key })
	for _, want := range live {
		require.Equal(t, want.key, q.Pop().key)
	}
	require.Empty(t, q.Items)
}
