package interp

import (
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/internal/simulated/wasi"
	"github.com/tracesched/tracesched/ir"
)

// A WASI program's clocks move a nanosecond for each call, branch and switch. A layout adds
// and drops plain jumps, and a frame option changes instructions, but neither changes these.

func tellsTime(name string) bool {
	call, isWASI := strings.CutPrefix(name, wasi.Prefix)
	return isWASI && wasi.TellsTime(call)
}

func takesTime(end ir.Stm) bool {
	switch end.(type) {
	case *ir.CJump, *ir.Switch, *ir.ComputedJump:
		return true
	}
	return false
}

// appendDurations adds the nanoseconds of the next steps, which are those of procedure f.
func appendDurations(all []uint8, steps []cfg.Step, f int, proc *machine.Proc) []uint8 {
	for len(all) < len(steps) && steps[len(all)].Func == f {
		step := &steps[len(all)]
		all = append(all, uint8(flag(step.End == cfg.EndCall || step.End == cfg.EndEdge && takesTime(proc.Blocks[step.Block].End))))
	}
	return all
}

// passTime moves the clocks over the chunk's steps up to there.
func (m *vm) passTime(until int) {
	if durations := m.program.code.durations; durations != nil {
		var nanoseconds uint64
		for _, step := range m.chunk[m.timed:until] {
			nanoseconds += uint64(durations[step])
		}
		m.system.Advance(nanoseconds)
	}
	m.timed = until
}
