package calibrate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/cli/calibrate"
	"github.com/tracesched/tracesched/internal/result"
)

var (
	truth = map[string]float64{"instructions": 0.3, "btb_misses": 20, "itlb_misses": 2}
	start = map[string]float64{"instructions": 0.3, "btb_misses": 8, "itlb_misses": 6, "pages": 50}
)

// timed makes programs of which each has a speed of its own, under costs of its own.
func timed(costs ...map[string]float64) (programs []calibrate.Program) {
	r := rand.New(rand.NewPCG(1, 1))
	for i, own := range costs {
		p := calibrate.Program{Name: fmt.Sprint(i)}
		for range 10 {
			b := calibrate.Build{Row: &result.Row{}, Events: map[string]float64{"instructions": 1000, "btb_misses": 5 * r.Float64(), "itlb_misses": 40 * r.Float64()}}
			b.Seconds = b.Cycles(own) * float64(i+1)
			p.Builds = append(p.Builds, b)
		}
		programs = append(programs, p)
	}
	return programs
}

func TestTheFitFindsKnownCostsAndLeavesOthersAlone(t *testing.T) {
	got, err := calibrate.Fit(timed(truth, truth, truth), start)
	require.NoError(t, err)
	for event, want := range truth {
		assert.InEpsilon(t, want, got[event], 0.01, event)
	}
	assert.InDelta(t, 50, got["pages"], 0)
}

func TestTheFitPricesAnEventThatTheStartLeavesOut(t *testing.T) {
	got, err := calibrate.Fit(timed(truth, truth, truth), map[string]float64{"instructions": 0.3, "btb_misses": 8})
	require.NoError(t, err)
	assert.InEpsilon(t, truth["itlb_misses"], got["itlb_misses"], 0.02)
	assert.NotContains(t, got, "returns", "no build has any")
}

func TestAFitNeedsAScale(t *testing.T) {
	_, err := calibrate.Fit(timed(truth), nil)
	assert.ErrorContains(t, err, "needs a cost for instructions")
}

// scattered returns a program like timed's, whose times are off by about 30%.
func scattered(seed uint64) calibrate.Program {
	r, p := rand.New(rand.NewPCG(seed, 2)), timed(truth)[0]
	for i := range p.Builds {
		p.Builds[i].Events["pages"] = 0.1 * r.Float64()
		p.Builds[i].Seconds *= math.Exp(0.3 * r.NormFloat64())
	}
	return p
}

// Ten builds may follow an event by chance, so single fits do stray.
func TestNoiseMostlyLeavesTheCostsNearTheirStart(t *testing.T) {
	near := 0
	for seed := range uint64(100) {
		got, err := calibrate.Fit([]calibrate.Program{scattered(seed)}, start)
		require.NoError(t, err)
		farthest := 1.0
		for event, was := range start {
			farthest = max(farthest, got[event]/was, was/got[event])
		}
		if farthest < 5 {
			near++
		}
	}
	assert.Greater(t, near, 75)
}

func TestANoisyProgramDoesNotSpoilQuietOnes(t *testing.T) {
	for seed := range uint64(20) {
		got, err := calibrate.Fit(append(timed(truth, truth), scattered(seed)), start)
		require.NoError(t, err)
		assert.InEpsilon(t, truth["btb_misses"], got["btb_misses"], 0.02, "seed %d", seed)
	}
}

func TestNoCostPassesTheLimitOfAProcessorFile(t *testing.T) {
	programs := timed(map[string]float64{"instructions": 1000, "btb_misses": 3 * cpu.MaxCycles})
	got, err := calibrate.Fit(programs, map[string]float64{"instructions": 1000, "btb_misses": cpu.MaxCycles / 2})
	require.NoError(t, err)
	assert.InDelta(t, cpu.MaxCycles, got["btb_misses"], 0)
}

func TestAProgramIsPredictedByAFitThatNeverSawIt(t *testing.T) {
	programs := timed(truth, start)
	models, err := calibrate.Models(programs, start)
	require.NoError(t, err)
	for i, other := range []map[string]float64{start, truth} {
		assert.InEpsilon(t, programs[i].Builds[0].Cycles(other), models[0].Values[i][0], 0.01)
	}
}

func TestScoresOrderOnlyBuildsThatAreApart(t *testing.T) {
	programs := []calibrate.Program{{Builds: []calibrate.Build{{Seconds: 100}, {Seconds: 100.5}, {Seconds: 104}, {Seconds: 120}}}}
	got := calibrate.Model{Values: [][]float64{{100, 99, 104, 102}}}.Score(programs)
	assert.Equal(t, []int{5, 4, 3}, []int{got.Apart, got.Agreed, got.Close})
	assert.InDelta(t, 100*(math.Log(100.5/99)+0+math.Log(100.5/99))/3, got.MeanError, 1e-9)
}
