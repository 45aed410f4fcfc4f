package funcorder

import (
	"cmp"
	"math"
	"slices"
)

// FirstTouch lists functions as some runs, one after the other, first ran them. Those that never ran follow, in their own order.
func FirstTouch(runs [][]int, funcs int) []int {
	order, _ := firstTouch(runs, funcs)
	return order
}

func firstTouch(runs [][]int, funcs int) (order []int, ran int) {
	isListed := make([]bool, funcs)
	list := func(f int) {
		if !isListed[f] {
			isListed[f], order = true, append(order, f)
		}
	}
	for _, f := range slices.Concat(runs...) {
		list(f)
	}
	ran = len(order)
	for f := range funcs {
		list(f)
	}
	return order, ran
}

// Balanced is balanced partitioning (Hoag, Lee, Mestre and Pupyrev, LCTES 2023).
//
// The first 16 functions of a run are a group, as are its first 32, and so on up to all of them. The functions
// are cut into halves, which swap pairs for as long as that keeps the groups more to one side. Then each half is cut likewise.
//
// Say one run starts a, b, c, and another a, c, d. First touch gives a b c d, where the second run skips
// over b. Here a and c, which are in the groups of both, come together.
func Balanced(runs [][]int, funcs int) []int {
	order, ran := firstTouch(runs, funcs)
	b := &bisection{groupsOf: make([][]int32, funcs), rank: make([]int, funcs), gain: make([]int64, funcs), worth: make([]int64, ran+2)}
	for i, f := range order {
		b.rank[f] = i
	}
	for _, run := range runs {
		for size, isWhole := smallestGroup, false; !isWhole; size *= 2 {
			for _, f := range run[:min(size, len(run))] {
				b.groupsOf[f] = append(b.groupsOf[f], int32(len(b.members)))
			}
			b.members, isWhole = append(b.members, [2]int{}), size >= len(run)
		}
	}
	for n := range b.worth { // whole numbers, so that all machines agree
		b.worth[n] = int64(math.Round(float64(n) * math.Log2(float64(n+1)) * 1024))
	}
	b.cut(order[:ran])
	return order
}

const smallestGroup, maxRounds = 16, 20

type bisection struct {
	groupsOf [][]int32 // by function, as are the next two
	rank     []int     // by first touch
	gain     []int64
	members  [][2]int // by group and side
	worth    []int64  // of so many members on one side: n log(n+1), which favours the side that has more
}

// move takes a function away from a side, and returns what that gained.
func (b *bisection) move(f, from int) (gain int64) {
	for _, group := range b.groupsOf[f] {
		m := &b.members[group]
		gain += b.worth[m[from]-1] + b.worth[m[1-from]+1] - b.worth[m[from]] - b.worth[m[1-from]]
		m[from], m[1-from] = m[from]-1, m[1-from]+1
	}
	return gain
}

func (b *bisection) cut(funcs []int) {
	slices.SortFunc(funcs, func(f, g int) int { return b.rank[f] - b.rank[g] })
	if !slices.ContainsFunc(funcs, func(f int) bool { return !slices.Equal(b.groupsOf[f], b.groupsOf[funcs[0]]) }) {
		return
	}
	sides := [2][]int{funcs[:len(funcs)/2], funcs[len(funcs)/2:]}
	count := func(by int) {
		for side, own := range sides {
			for _, f := range own {
				for _, group := range b.groupsOf[f] {
					b.members[group][side] += by
				}
			}
		}
	}
	count(1)
	for round := 0; round < maxRounds && b.swap(sides); round++ {
	}
	count(-1)
	b.cut(sides[0])
	b.cut(sides[1])
}

// swap exchanges the functions that gain most, and reports whether there were any.
func (b *bisection) swap(sides [2][]int) (hasSwapped bool) {
	for side, own := range sides {
		for _, f := range own {
			b.gain[f] = b.move(f, side)
			b.move(f, 1-side)
		}
		// On a tie the first half gives up its latest, and the second its earliest.
		slices.SortFunc(own, func(f, g int) int { return cmp.Or(cmp.Compare(b.gain[g], b.gain[f]), (2*side-1)*(b.rank[f]-b.rank[g])) })
	}
	for i := 0; i < len(sides[0]) && b.gain[sides[0][i]]+b.gain[sides[1][i]] > 0; i++ {
		f, g := sides[0][i], sides[1][i]
		if b.move(f, 0)+b.move(g, 1) > 0 { // earlier swaps may have changed their gains
			sides[0][i], sides[1][i], hasSwapped = g, f, true
		} else {
			b.move(f, 1)
			b.move(g, 0)
		}
	}
	return hasSwapped
}
