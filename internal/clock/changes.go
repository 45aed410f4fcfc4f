package clock

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A machine's speed drifts, and falls for a second when it is busy, so a run says most beside
// the runs just before and after it. Say A, B and C take 100, 98 and 130 ms, and later B, C and A
// take 128, 131 and 130. The pairs are then A to B -2%, B to C +33%, B to C +2% and C to A -1%.
// Each contender gets the one change that best explains all pairs, by Cauchy's loss, which gives
// little weight to a pair that a busy spell has cut in two, such as the second.
// Runs that took turns all met the same machine, so any two of a round are a pair.

// A timedRun is one run of the contender with that index.
type timedRun struct {
	contender int
	seconds   float64
}

// A Change is a contender's time over the baseline's.
type Change struct {
	Ratio  float64
	Margin float64 // half the 95% interval, in points; NaN after a single placement

	without []float64 // the logarithm of the ratio, with each stretch of rounds left out in turn
}

func newChange(log float64, without []float64) Change {
	c := Change{math.Exp(log), math.NaN(), without}
	if freedom := float64(len(without) - 1); freedom > 0 {
		stdErr := stat.PopStdDev(without, nil) * math.Sqrt(freedom)
		c.Margin = 100 * c.Ratio * stdErr * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	}
	return c
}

// Against returns the change over another contender of the same race.
func (c Change) Against(other Change) Change {
	return newChange(math.Log(c.Ratio/other.Ratio), floats.SubTo(make([]float64, len(c.without)), c.without, other.without))
}

func (c Change) String() string {
	if math.IsNaN(c.Margin) {
		return fmt.Sprintf("%+.1f%%", 100*(c.Ratio-1))
	}
	return fmt.Sprintf("%+.1f%% ±%.1f", 100*(c.Ratio-1), c.Margin)
}

// A pair is two runs, with the logarithm of the second's time over the first's.
type pair struct {
	first, second int
	rise          float64
}

const (
	reweightings = 30
	// A pair that is off by this multiple of the median error counts half.
	halfWeight = 2
	// The interval is the jackknife's, over at most this number of stretches of rounds. They are whole placements, since noise and luck last longer than a run.
	stretches = 20
)

// changesOf takes rounds that each ran every contender once.
func (c Clock) changesOf(rounds [][]timedRun, baseline int) []Change {
	logs := c.fitPairs(rounds, baseline)
	placements := c.Placement(len(rounds)-1) + 1
	groups := min(stretches, placements)
	without := make([][]float64, len(logs))
	for g := 0; g < groups && groups > 1; g++ {
		var rest [][]timedRun
		for round, runs := range rounds {
			if c.Placement(round)*groups/placements != g {
				rest = append(rest, runs)
			}
		}
		for contender, x := range c.fitPairs(rest, baseline) {
			without[contender] = append(without[contender], x)
		}
	}
	changes := make([]Change, len(logs))
	for contender, x := range logs {
		changes[contender] = newChange(x, without[contender])
	}
	return changes
}

// fitPairs returns the logarithm of each contender's change, by reweighted least squares.
func (c Clock) fitPairs(rounds [][]timedRun, baseline int) []float64 {
	var pairs []pair
	for _, runs := range rounds {
		for i, run := range runs {
			partners := runs[max(0, i-1):i]
			if c.Turn > 0 {
				partners = runs[:i]
			}
			for _, earlier := range partners {
				pairs = append(pairs, pair{earlier.contender, run.contender, math.Log(run.seconds / earlier.seconds)})
			}
		}
	}
	weights, errors := slices.Repeat([]float64{1}, len(pairs)), make([]float64, len(pairs))
	logs := leastSquares(pairs, weights, len(rounds[0]), baseline)
	for range reweightings {
		for i, p := range pairs {
			errors[i] = math.Abs(p.rise - (logs[p.second] - logs[p.first]))
		}
		const clockTick = 1e-4
		scale := halfWeight * max(Quantile(errors, 0.5), clockTick)
		for i, e := range errors {
			weights[i] = 1 / (1 + e*e/(scale*scale))
		}
		logs = leastSquares(pairs, weights, len(logs), baseline)
	}
	return logs
}

// leastSquares solves the normal equations. A round links all contenders, so they have one solution with the baseline at 0.
func leastSquares(pairs []pair, weights []float64, contenders, baseline int) []float64 {
	links, rises := mat.NewDense(contenders, contenders, nil), make([]float64, contenders)
	add := func(i, j int, x float64) { links.Set(i, j, links.At(i, j)+x) }
	add(baseline, baseline, 1)
	for i, p := range pairs {
		w := weights[i]
		add(p.first, p.first, w)
		add(p.second, p.second, w)
		add(p.first, p.second, -w)
		add(p.second, p.first, -w)
		rises[p.first], rises[p.second] = rises[p.first]-w*p.rise, rises[p.second]+w*p.rise
	}
	logs := make([]float64, contenders)
	_ = mat.NewVecDense(contenders, logs).SolveVec(links, mat.NewVecDense(contenders, rises)) // it can only warn of lost digits
	logs[baseline] = 0
	return logs
}

// Quantile interpolates between the two nearest values.
func Quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low := int(at)
	return sorted[low] + (at-float64(low))*(sorted[min(low+1, len(sorted)-1)]-sorted[low])
}
