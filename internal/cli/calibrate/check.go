package calibrate

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/internal/result"
)

// A Model is one way to foretell time, with its value for each build of each program.
type Model struct {
	Name   string
	Values [][]float64
}

// Models returns the fitted cycles, each program by a fit that never saw it, and those that they are set against.
func Models(programs []Program, start map[string]float64) ([]Model, error) {
	models := []Model{{Name: "cpu_cycles, fitted on the other programs"}, {Name: "cpu_cycles before the fit"}, {Name: "cycles"}, {Name: "L1 misses"}}
	for _, p := range programs {
		costs, err := Fit(slices.DeleteFunc(slices.Clone(programs), func(other Program) bool { return other.Name == p.Name }), start)
		if err != nil {
			return nil, err
		}
		values := make([][]float64, len(models))
		for _, b := range p.Builds {
			for m, value := range []float64{b.Cycles(costs), b.Cycles(start), b.Events[result.Cycles.Name], b.Events[result.ICacheMisses.Name]} {
				values[m] = append(values[m], value)
			}
		}
		for m := range models {
			models[m].Values = append(models[m].Values, values[m])
		}
	}
	if _, distinct := Count(programs); distinct == 1 { // there are no others to fit on
		return models[1:], nil
	}
	return models, nil
}

// Two builds are apart if their times differ by over so many points, and close if by at most so many.
const apartBuilds, closeBuilds = 1.5, 8

// A Score says how well a model agrees with the clock, over the pairs of builds of each program.
type Score struct {
	Apart, Agreed int     // pairs that the clock tells apart, and those of them that the model orders alike
	Close         int     // pairs of close builds
	MeanError     float64 // over those, in points
}

// Score takes changes as logarithms, so the order of the builds does not matter.
func (m Model) Score(programs []Program) (s Score) {
	for p, program := range programs {
		for i, a := range program.Builds {
			for j, b := range program.Builds[:i] {
				measured, predicted := 100*math.Log(a.Seconds/b.Seconds), 100*math.Log(m.Values[p][i]/m.Values[p][j])
				if math.Abs(measured) > apartBuilds {
					if s.Apart++; measured*predicted > 0 {
						s.Agreed++
					}
				}
				if math.Abs(measured) <= closeBuilds {
					s.Close, s.MeanError = s.Close+1, s.MeanError+math.Abs(predicted-measured)
				}
			}
		}
	}
	s.MeanError /= float64(max(1, s.Close))
	return s
}
