package interp

import (
	"context"

	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
)

func (p *Program) Machine() *machine.Program { return p.machine }

func (p *Program) Observe(stage *ir.Program, config Config, observe observer) (int64, error) {
	return p.evaluate(context.Background(), stage, config, observe)
}
