package clock

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// sharedMachine times builds on a machine whose speed drifts, and which is far slower for a few runs at a time.
func sharedMachine(r *rand.Rand, rounds int, ratios ...float64) (all [][]timedRun) {
	drift, isBusy := 0.0, false
	for range rounds {
		var runs []timedRun
		for _, build := range r.Perm(len(ratios)) {
			drift, isBusy = 0.9*drift+0.01*r.NormFloat64(), isBusy && r.IntN(3) > 0 || r.IntN(15) == 0
			noise := drift + 0.005*r.NormFloat64()
			if isBusy {
				noise += 0.3 * r.Float64()
			}
			runs = append(runs, timedRun{build, ratios[build] * math.Exp(noise)})
		}
		all = append(all, runs)
	}
	return all
}

// evenMachine times builds that take turns: a round's speed is any, but nearly the same for all.
func evenMachine(r *rand.Rand, rounds int, ratios ...float64) (all [][]timedRun) {
	for range rounds {
		var runs []timedRun
		slowdown := 0.4 * r.Float64()
		for _, build := range r.Perm(len(ratios)) {
			runs = append(runs, timedRun{build, ratios[build] * math.Exp(slowdown+0.012*r.NormFloat64())})
		}
		all = append(all, runs)
	}
	return all
}

// luckyMachine has little noise, but each placement gives each build a new address, and with it a new speed.
func luckyMachine(r *rand.Rand, rounds int, ratios ...float64) (all [][]timedRun) {
	luck := make([]float64, len(ratios))
	for round := range rounds {
		var runs []timedRun
		for _, build := range r.Perm(len(ratios)) {
			if clock := (Clock{MaxRounds: rounds}); round == 0 || clock.Placement(round) != clock.Placement(round-1) {
				luck[build] = 0.007 * r.NormFloat64()
			}
			runs = append(runs, timedRun{build, ratios[build] * math.Exp(luck[build]+0.001*r.NormFloat64())})
		}
		all = append(all, runs)
	}
	return all
}

func TestTheIntervalCoversTheTruth(t *testing.T) {
	t.Run("in a row", func(t *testing.T) { checkCoverage(t, Clock{MaxRounds: 30}, sharedMachine) })
	t.Run("with the luck of addresses", func(t *testing.T) { checkCoverage(t, Clock{MaxRounds: 30, Turn: time.Millisecond}, luckyMachine) })
	t.Run("in turns", func(t *testing.T) { checkCoverage(t, Clock{MaxRounds: 30, Turn: time.Millisecond}, evenMachine) })
}

func checkCoverage(t *testing.T, clock Clock, machine func(*rand.Rand, int, ...float64) [][]timedRun) {
	r := rand.New(rand.NewPCG(1, 1))
	const trials = 200
	truth := []float64{0.97, 1, 1.5, 1.01}
	covered, widths := 0, 0.0
	for range trials {
		changes := clock.changesOf(machine(r, 30, truth...), 1)
		assert.Equal(t, "+0.0% ±0.0", changes[1].String())
		for _, build := range []int{0, 2, 3} {
			if widths += changes[build].Margin / truth[build]; 100*math.Abs(changes[build].Ratio-truth[build]) <= changes[build].Margin {
				covered++
			}
		}
	}
	assert.InDelta(t, 0.95, float64(covered)/(3*trials), 0.025)
	assert.Less(t, widths/(3*trials), 1.0, "the slow runs do not blow the interval up")
}

func TestOneRoundGivesItsOwnRatiosAndNoInterval(t *testing.T) {
	changes := Clock{}.changesOf([][]timedRun{{{2, 3}, {0, 2}, {1, 1}}}, 0)
	assert.InDeltaSlice(t, []float64{1, 0.5, 1.5}, []float64{changes[0].Ratio, changes[1].Ratio, changes[2].Ratio}, 1e-9)
	assert.True(t, math.IsNaN(changes[1].Margin))
}

func TestAutoStopsAtItsPrecision(t *testing.T) {
	rounds := sharedMachine(rand.New(rand.NewPCG(1, 1)), leastRounds, 1, 1, 1)
	assert.False(t, Clock{Precision: 50}.isSatisfied(rounds[:leastRounds-roundsPerLook], 0))
	assert.True(t, Clock{Precision: 3}.isSatisfied(rounds, 0))
	assert.False(t, Clock{Precision: 0.1}.isSatisfied(rounds, 0))
}
