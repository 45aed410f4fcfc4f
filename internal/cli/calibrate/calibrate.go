// Package calibrate fits a processor's costs to timed builds.
//
// Builds of one program do the same work, so only their ratios are fitted: the
// clock's speed and the program's own back end drop out. Each cost is its
// starting value times a factor, so none can turn negative. A factor of 3 or of
// a third is as unlikely beforehand as an error of one point in one build, which
// leaves a cost that the builds say little of near where it started.
//
// One point is only the usual error. Each program's own is unknown, which makes
// its residuals Student's t. So a program whose times scatter by ten points
// weighs about a hundredth as much, and noise cannot drag the costs along.
package calibrate

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
)

const (
	buildError  = 0.01 // of a build's logarithm of time
	freedom     = 4    // how many builds' worth of trust there is in buildError
	factorRange = 3.0
	unpriced    = 1.0 // the cycles that an event starts from, if the builds have it and the processor gives it no cost
)

// Cycles returns what a build costs.
func (b *Build) Cycles(costs map[string]float64) (cycles float64) {
	for _, event := range cpu.Events() {
		cycles += b.Events[event.Name] * costs[event.Name]
	}
	return cycles
}

// factorOf names the factor that scales an event's cost, or is empty for the one that sets the scale.
// The kinds of mispredict flush the same pipeline.
func factorOf(event string) string {
	switch event {
	case result.Instructions.Name:
		return ""
	case "indirect_misses", "return_misses":
		return "cond_misses"
	}
	return event
}

func happens(event string, programs []Program) bool {
	return slices.ContainsFunc(programs, func(p Program) bool {
		return slices.ContainsFunc(p.Builds, func(b Build) bool { return b.Events[event] > 0 })
	})
}

// Fit returns the costs that best explain the programs' times.
func Fit(programs []Program, start map[string]float64) (map[string]float64, error) {
	if start[result.Instructions.Name] == 0 {
		return nil, errors.New("the processor to start from needs a cost for instructions")
	}
	var factors []string
	start = maps.Clone(start)
	for _, event := range cpu.Events() {
		if start[event.Name] == 0 && happens(event.Name, programs) {
			start[event.Name] = unpriced
		}
		if name := factorOf(event.Name); name != "" && start[event.Name] > 0 && !slices.Contains(factors, name) {
			factors = append(factors, name)
		}
	}
	if factors == nil {
		return nil, errors.New("the builds have no event to fit a cost to")
	}
	costsAt := func(logs []float64) map[string]float64 {
		costs := maps.Clone(start)
		for event := range costs {
			if i := slices.Index(factors, factorOf(event)); i >= 0 {
				costs[event] = min(costs[event]*math.Exp(logs[i]), cpu.MaxCycles)
			}
		}
		return costs
	}
	loss := func(logs []float64) (sum float64) {
		for _, x := range logs {
			sum += math.Pow(x/math.Log(factorRange), 2)
		}
		costs := costsAt(logs)
		for _, p := range programs {
			residuals := make([]float64, len(p.Builds))
			for i := range p.Builds {
				residuals[i] = math.Log(p.Builds[i].Cycles(costs) / p.Builds[i].Seconds)
			}
			builds := float64(len(residuals))
			squares := builds * stat.PopVariance(residuals, nil) / (buildError * buildError)
			sum += (freedom + builds - 1) * math.Log1p(squares/freedom)
		}
		return sum
	}
	gradient := func(into, logs []float64) { fd.Gradient(into, loss, logs, &fd.Settings{Formula: fd.Central}) }
	best, err := optimize.Minimize(optimize.Problem{Func: loss, Grad: gradient}, make([]float64, len(factors)), &optimize.Settings{GradientThreshold: 1e-4}, &optimize.BFGS{})
	if best == nil || math.IsNaN(best.F) { // a line search that stalls at the bottom is no failure
		return nil, fmt.Errorf("the fit failed: %w", err)
	}
	costs := costsAt(best.X)
	for event, cycles := range costs {
		costs[event], _ = strconv.ParseFloat(strconv.FormatFloat(cycles, 'g', 3, 64), 64)
	}
	return costs, nil
}
