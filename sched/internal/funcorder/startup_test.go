package funcorder

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFirstTouchTakesOneRunAfterAnother(t *testing.T) {
	assert.Equal(t, []int{4, 1, 3, 5, 0, 2}, FirstTouch([][]int{{4, 1}, {3, 4, 5}}, 6))
}

func TestBalancedKeepsEachRunOnFewerPages(t *testing.T) {
	const funcs, perPage = 3000, 16
	r, runs := rand.New(rand.NewPCG(1, 1)), make([][]int, 4)
	for _, f := range r.Perm(funcs) { // each function serves some of the runs
		for run := range runs {
			if r.IntN(3) == 0 {
				runs[run] = append(runs[run], f)
			}
		}
	}
	pages := func(order []int) (touched int) {
		for _, run := range runs {
			for page := range slices.Chunk(order, perPage) {
				if slices.ContainsFunc(page, func(f int) bool { return slices.Contains(run, f) }) {
					touched++
				}
			}
		}
		return touched
	}
	balanced, first := Balanced(runs, funcs), FirstTouch(runs, funcs)
	assert.Equal(t, slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(balanced)))
	assert.Less(t, pages(balanced), pages(first)*9/10)
	assert.Equal(t, []int{0, 1}, Balanced([][]int{nil}, 2))
}
