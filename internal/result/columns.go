// Package result holds what a study finds: typed rows, and the table of their columns.
//
// Every report is made from these alone, so a saved CSV gives the same report
// as the run that wrote it.
package result

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A Role says what a column is for.
type Role uint8

// Subjects and settings are a row's identity.
const (
	Subject Role = iota // what was measured
	Setting             // a choice that can change a number
	Metric              // a number that reports compare
	Remark              // anything else
)

// A Type says what a column holds. A metric is Whole or Real.
type Type uint8

// The types.
const (
	Word     Type = iota // one of ours; in a CSV, spaces around any cell mean nothing
	Verbatim             // a user's name, which may even be NA
	Whole
	Real
	Bool
	Cache // a cost.Geometry
)

// A Column is a column of the CSV. Columns are compared by address.
type Column struct {
	Name         string
	Role         Role
	Type         Type
	Caption      string // of a metric
	Short        string // a metric's heading, if that is not its name
	MoreIsBetter bool
	Usual        bool // a metric that tables show unless others are chosen
	// Derived settings follow from the others, so no flag sweeps them.
	Derived bool
	// Optional columns are written only if some row has them.
	Optional    bool
	PerFunction bool // only rows for functions have it
	// RateOf is the count that a metric gives for 1000 instructions. No row stores such a rate.
	RateOf *Column

	slot int // among a row's numbers for a metric, else among its labels
}

// The columns, in the order of the CSV. A new one goes at the end, and is Optional.
var (
	Program  = builtin(Column{Name: "program", Role: Subject, Type: Verbatim})
	Sched    = builtin(Column{Name: "sched", Role: Setting, Type: Word})
	ICache   = builtin(Column{Name: "icache", Role: Setting, Type: Cache})
	Status   = builtin(Column{Name: "status", Role: Remark, Type: Word})
	Function = builtin(Column{Name: "function", Role: Subject, Type: Verbatim, PerFunction: true})

	Transfers      = builtin(Column{Name: "transfers", Role: Metric, Type: Whole, Caption: "Edges crossed"})
	Fallthroughs   = builtin(Column{Name: "fallthroughs", Role: Metric, Type: Whole, Caption: "Fall-throughs", Short: "fall-throughs", MoreIsBetter: true})
	Taken          = builtin(Column{Name: "taken", Role: Metric, Type: Whole, Caption: "Taken transfers"})
	CondTaken      = builtin(Column{Name: "cond_taken", Role: Metric, Type: Whole, Caption: "Conditional branches taken"})
	Jumps          = builtin(Column{Name: "jumps", Role: Metric, Type: Whole, Caption: "Unconditional jumps"})
	Indirect       = builtin(Column{Name: "indirect", Role: Metric, Type: Whole, Caption: "Indirect jumps"})
	Traces         = builtin(Column{Name: "traces", Role: Metric, Type: Whole, Caption: "Traces"})
	TraceExits     = builtin(Column{Name: "trace_exits", Role: Metric, Type: Whole, Caption: "Transfers between traces"})
	Mispredicts    = builtin(Column{Name: "mispredicts", Role: Metric, Type: Whole, Caption: "Mispredicted branches"})
	Instructions   = builtin(Column{Name: "instructions", Role: Metric, Type: Whole, Caption: "Instructions executed"})
	CodeBytes      = builtin(Column{Name: "code_bytes", Role: Metric, Type: Whole, Caption: "Bytes of code"})
	ICacheAccesses = builtin(Column{Name: "icache_accesses", Role: Metric, Type: Whole, Caption: "Instruction cache accesses"})
	ICacheMisses   = builtin(Column{Name: "icache_misses", Role: Metric, Type: Whole, Caption: "Instruction cache misses", Short: "misses"})
	Cycles         = builtin(Column{Name: "cycles", Role: Metric, Type: Whole, Caption: "Modelled cycles"})
	ExtTSP         = builtin(Column{Name: "exttsp", Role: Metric, Type: Real, Caption: "Ext-TSP score", MoreIsBetter: true})
	TakenBound     = builtin(Column{Name: "taken_bound", Role: Metric, Type: Whole, Caption: "Lower bound on taken transfers"})
	Calls          = builtin(Column{Name: "calls", Role: Metric, Type: Whole, Caption: "Calls"})
	StackLoads     = builtin(Column{Name: "stack_loads", Role: Metric, Type: Whole, Caption: "Loads from the stack"})
	StackStores    = builtin(Column{Name: "stack_stores", Role: Metric, Type: Whole, Caption: "Stores to the stack"})
	MaxStackBytes  = builtin(Column{Name: "max_stack_bytes", Role: Metric, Type: Whole, Caption: "Peak bytes of stack"})

	Commute        = builtin(Column{Name: "commute", Role: Setting, Type: Word})
	Nonlocal       = builtin(Column{Name: "nonlocal", Role: Setting, Type: Word})
	ArgRegs        = builtin(Column{Name: "arg_regs", Role: Setting, Type: Whole})
	Regs           = builtin(Column{Name: "regs", Role: Setting, Type: Whole})
	LeafFrames     = builtin(Column{Name: "leaf_frames", Role: Setting, Type: Bool})
	Saves          = builtin(Column{Name: "saves", Role: Setting, Type: Word})
	TakenCost      = builtin(Column{Name: "taken_cost", Role: Setting, Type: Whole})
	MispredictCost = builtin(Column{Name: "mispredict_cost", Role: Setting, Type: Whole})
	MissCost       = builtin(Column{Name: "miss_cost", Role: Setting, Type: Whole})
	Seed           = builtin(Column{Name: "seed", Role: Setting, Type: Whole})
	Sample         = builtin(Column{Name: "sample", Role: Setting, Type: Whole})
	TrainOn        = builtin(Column{Name: "train_on", Role: Setting, Type: Word})
	Train          = builtin(Column{Name: "train", Role: Remark, Type: Verbatim})
	Ref            = builtin(Column{Name: "ref", Role: Subject, Type: Verbatim})
	AimedAt        = builtin(Column{Name: "aimed_at", Role: Setting, Type: Cache, Derived: true})
	Order          = builtin(Column{Name: "order", Role: Remark, Type: Word, PerFunction: true})

	Shard   = builtin(Column{Name: "shard", Role: Remark, Type: Word, Optional: true})
	Objects = builtin(Column{Name: "objects", Role: Setting, Type: Word, Optional: true})
	Unmoved = builtin(Column{Name: "unmoved_instructions", Role: Metric, Type: Whole, Caption: "Instructions executed in code that kept its order", Optional: true})

	Seconds          = builtin(Column{Name: "seconds", Role: Metric, Type: Real, Caption: "Seconds by the clock", Optional: true})
	Margin           = builtin(Column{Name: "seconds_margin", Role: Remark, Type: Real, Optional: true}) // in points: half the 95% interval of the change
	TimedAgainst     = builtin(Column{Name: "timed_against", Role: Remark, Type: Word, Optional: true})
	Rounds           = builtin(Column{Name: "rounds", Role: Remark, Type: Whole, Optional: true})
	Turn             = builtin(Column{Name: "turn", Role: Remark, Type: Word, Optional: true})
	Processor        = builtin(Column{Name: "processor", Role: Remark, Type: Word, Optional: true})
	PredictedTaken   = builtin(Column{Name: "predicted_taken", Role: Metric, Type: Whole, Caption: "Predicted taken transfers", Optional: true})
	PredictedMisses  = builtin(Column{Name: "predicted_icache_misses", Role: Metric, Type: Whole, Caption: "Predicted cache misses", Optional: true})
	PerfCycles       = builtin(Column{Name: "perf_cycles", Role: Metric, Type: Whole, Caption: "Cycles, by the processor's counter", Optional: true})
	PerfInstructions = builtin(Column{Name: "perf_instructions", Role: Metric, Type: Whole, Caption: "Instructions, by the processor's counter", Optional: true})
	PerfBranchMisses = builtin(Column{Name: "perf_branch_misses", Role: Metric, Type: Whole, Caption: "Mispredicts, by the processor's counter", Optional: true})
	PerfICacheMisses = builtin(Column{Name: "perf_icache_misses", Role: Metric, Type: Whole, Caption: "Cache misses, by the processor's counter", Optional: true})
	PerfPageWalks    = builtin(Column{Name: "perf_page_walks", Role: Metric, Type: Whole, Caption: "Page walks for code, by the processor's counter", Optional: true})

	CPU = builtin(Column{Name: "cpu", Role: Setting, Type: Word, Optional: true})
	// These models name their own columns.
	OfCPU       = modelled(cpu.Metrics())
	OfMissKinds = modelled(cost.Geometry{}.KindsModel().Metrics)

	CopiedBytes = builtin(Column{Name: "copied_bytes", Role: Metric, Type: Whole, Caption: "Bytes of copied blocks", Optional: true})
	AimedCPU    = builtin(Column{Name: "aimed_at_cpu", Role: Setting, Type: Word, Derived: true, Optional: true})
	Copies      = builtin(Column{Name: "copies", Role: Remark, Type: Word, PerFunction: true, Optional: true})
	Placements  = builtin(Column{Name: "placements", Role: Remark, Type: Whole, Optional: true})

	Infer          = builtin(Column{Name: "infer", Role: Setting, Type: Word, Optional: true})
	Match          = builtin(Column{Name: "match", Role: Setting, Type: Word, Optional: true})
	PagesTouched   = builtin(Column{Name: "pages_touched", Role: Metric, Type: Whole, Caption: "Pages of code that the run needs", Optional: true})
	PredictedPages = builtin(Column{Name: "predicted_pages_touched", Role: Metric, Type: Whole, Caption: "Predicted pages of code", Optional: true})
)

// Gap is Taken/TakenBound - 1. It is a metric for reports, which no row stores.
var Gap = &Column{Name: "gap", Role: Metric, Type: Real, Caption: "Taken transfers above the lower bound"}

var builtins Schema

func builtin(c Column) *Column { return builtins.Add(c) }

func modelled(metrics []cost.Metric) (columns Schema) {
	for _, m := range metrics {
		columns = append(columns, builtin(Column{Name: m.Name, Role: Metric, Type: Whole, Caption: m.Doc, Optional: true}))
	}
	return columns
}

// A Schema is a list of columns.
type Schema []*Column

// Builtin returns the columns that every study has.
func Builtin() Schema { return slices.Clip(builtins) }

// Add appends a column, and gives it its place in rows.
func (s *Schema) Add(c Column) *Column {
	c.slot = 0
	for _, other := range slices.Backward(*s) {
		if (other.Role == Metric) == (c.Role == Metric) {
			c.slot = other.slot + 1
			break
		}
	}
	*s = append(slices.Clip(*s), &c)
	return &c
}

// Where returns the columns that keep accepts.
func (s Schema) Where(keep func(*Column) bool) Schema {
	return slices.DeleteFunc(slices.Clone(s), func(c *Column) bool { return !keep(c) })
}

// IsMetric reports whether reports can compare c.
func (c *Column) IsMetric() bool { return c.Role == Metric }

// IsSwept reports whether c is a choice that a study may vary over all its programs.
func (c *Column) IsSwept() bool { return c.Role == Setting && !c.Derived }

func (c *Column) String() string { return c.Name }

// Heading returns what tables and figures call a metric.
func (c *Column) Heading() string { return cmp.Or(c.Short, c.Name) }
