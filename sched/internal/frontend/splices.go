package frontend

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/graph/splice"
	"github.com/tracesched/tracesched/sched/internal/inline"
)

// Inlining saves calls and costs misses, so the model chooses among these parts of the budget.
var budgetShares = []float64{1.0 / 9, 1.0 / 3, 1}

// Splices returns those that help, or nil. They inline at most bytes.
func Splices(p Problem, bytes int64) ([][]cfg.Splice, error) {
	if !p.Program.IsMachineCode() || !emit.For(p.Program.Funcs...).Splices {
		return nil, nil
	}
	s, err := p.begin()
	if s == nil {
		return nil, err
	}
	var best [][]cfg.Splice
	original := splice.Of(p.Program)
	for _, share := range budgetShares {
		splices := inline.Choose(inline.Problem{Program: p.Program, Timeline: p.Timeline, Bytes: int64(share * float64(bytes)), Promotes: true})
		c := &candidate{program: original.With(splices)}
		table := copies.NewSpliceTable(p.Program, c.program, p.Timeline.Steps)
		c.halves[confirming] = table.Timeline(s.judged[confirming])
		c.profile, c.halves[searched] = table.Training(p.Profile, s.judged[searched])
		if c.layout, err = s.Start(c.program, c.profile); err != nil {
			return nil, err
		}
		if s.offer([]*candidate{c}); s.best != c {
			break // more would be worse still
		}
		best = splices
	}
	return best, s.err
}
