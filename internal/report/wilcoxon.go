package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A change is a pair that is no tie. Its factor, the larger over the smaller,
// ranks as the size of the ratio's logarithm does, and a doubling ties exactly
// with a halving.
type change struct {
	factor float64
	up     bool
}

// Up to this many changes the test is exact; beyond, it is the normal approximation.
const maxExact = 50

// signedRankTest gives equal factors their mean rank. Ranks are doubled, to stay whole.
func signedRankTest(changes []change) (p float64) {
	changes = slices.SortedFunc(slices.Values(changes), func(a, b change) int { return cmp.Compare(a.factor, b.factor) })
	ranks := make([]int, 0, len(changes))
	var up, all int
	var squares float64
	for first := 0; first < len(changes); first = len(ranks) {
		end := first
		for end < len(changes) && changes[end].factor == changes[first].factor {
			end++
		}
		for _, c := range changes[first:end] {
			rank := first + 1 + end
			ranks, all, squares = append(ranks, rank), all+rank, squares+float64(rank*rank)
			if c.up {
				up += rank
			}
		}
	}
	smaller := min(up, all-up)
	if len(ranks) > maxExact {
		return 2 * distuv.UnitNormal.CDF(float64(2*smaller-all)/math.Sqrt(squares))
	}
	ways := make([]float64, smaller+1) // to choose ranks with each sum
	ways[0] = 1
	for _, rank := range ranks {
		for sum := smaller; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	return min(1, math.Ldexp(floats.Sum(ways), 1-len(ranks)))
}
