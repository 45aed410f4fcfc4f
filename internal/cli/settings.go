package cli

import (
	"flag"
	"strconv"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/ir/frame"
)

// buildFlags are the choices that turn a source file into blocks.
type buildFlags struct {
	commute       *list[canon.Commute]
	nonlocal      *list[frame.Nonlocal]
	argRegs, regs *list[int64]
	leafFrames    *list[bool]
	saves         *list[frame.Saves]
}

func defineBuild(flags *flag.FlagSet) buildFlags {
	byDefault, registers := frame.Default(), between(0, frame.MaxRegs)
	return buildFlags{
		commute:    listFlag(flags, "commute", canon.Precise, canon.ParseCommute, "`precise|book|never`: when a statement may be lifted over an operand"),
		nonlocal:   listFlag(flags, "nonlocal", byDefault.Nonlocal, frame.ParseNonlocal, "`static-link|display|lambda-lift`: how Tiger reaches outer variables"),
		argRegs:    listFlag(flags, "arg-regs", int64(byDefault.ArgRegs), registers, "the first `K` arguments travel in registers"),
		regs:       listFlag(flags, "regs", int64(byDefault.Regs), registers, "`N` registers can hold temps"),
		leafFrames: listFlag(flags, "leaf-frames", false, strconv.ParseBool, "give a frame even to a leaf that needs none"),
		saves:      listFlag(flags, "saves", byDefault.Saves, frame.ParseSaves, "`caller|callee|windows|interproc`: who preserves registers"),
	}
}

func (f buildFlags) all() []study.Build {
	builds := vary([]study.Build{{}}, f.commute, func(b *study.Build, c canon.Commute) { b.Commute = c })
	builds = vary(builds, f.nonlocal, func(b *study.Build, n frame.Nonlocal) { b.Frame.Nonlocal = n })
	builds = vary(builds, f.argRegs, func(b *study.Build, n int64) { b.Frame.ArgRegs = int(n) })
	builds = vary(builds, f.regs, func(b *study.Build, n int64) { b.Frame.Regs = int(n) })
	builds = vary(builds, f.leafFrames, func(b *study.Build, on bool) { b.Frame.LeafFrames = on })
	return vary(builds, f.saves, func(b *study.Build, s frame.Saves) { b.Frame.Saves = s })
}

// The default cache is small enough for the bench suite to exercise.
var defaultCache = cost.Geometry{Size: 1 << 10, Ways: 2, Line: 32}

func defineCaches(flags *flag.FlagSet) *list[cost.Geometry] {
	return listFlag(flags, "icache", defaultCache, cost.ParseGeometry, "the instruction cache, as `SIZE:WAYS:LINE`")
}

// The bound keeps cycles far from overflow.
const maxPenalty = 100_000

func definePenalties(flags *flag.FlagSet) func() []cost.Penalties {
	byDefault, cycles := cost.DefaultPenalties(), between(0, maxPenalty)
	taken := listFlag(flags, "taken-cost", byDefault.Taken, cycles, "`CYCLES` for each taken transfer")
	mispredict := listFlag(flags, "mispredict-cost", byDefault.Mispredict, cycles, "`CYCLES` for each mispredicted branch")
	miss := listFlag(flags, "miss-cost", byDefault.Miss, cycles, "`CYCLES` for each cache miss")
	return func() []cost.Penalties {
		all := vary([]cost.Penalties{{}}, taken, func(p *cost.Penalties, n int64) { p.Taken = n })
		all = vary(all, mispredict, func(p *cost.Penalties, n int64) { p.Mispredict = n })
		return vary(all, miss, func(p *cost.Penalties, n int64) { p.Miss = n })
	}
}
