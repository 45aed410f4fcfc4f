package machine

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

const (
	// A mention of a temp weighs 8 times more for each loop around it, up to this depth.
	maxWeightedDepth = 8
	// Following live ranges that turn out not to fit may visit this many points
	// for each statement. After that, no longer range is tried, so that the
	// work stays linear.
	wastePerStatement = 256
	shortRange        = 64
)

// A point is the place just before a statement.
type point struct {
	block    int32
	assigns  int32 // the temp that the statement assigns, or cfg.None
	call     int32 // the statement's number among the calls, or cfg.None
	pressure int32 // registers in use here
	visitor  int32 // the last walk that came here
}

// An allocator finds each temp's live range by walking back from its uses.
// Temps get a register in order of weight, while their whole range has one free.
type allocator struct {
	*Proc
	points  []point
	first   []int32 // by block: its first point; and last, the number of points
	uses    []use
	lastUse []int32 // by temp: the head of its list in uses
	weights []int64 // by temp

	wasteLeft    int
	walks        int32
	live, across []int32 // the points and the calls in the range being followed
}

type use struct{ point, previous int32 }

func (p *Proc) allocate(callee func(*ir.Call) int) {
	p.TempIndex = map[string]int{}
	a := &allocator{Proc: p}
	for _, formal := range p.Proc.Formals {
		a.temp(formal)
	}
	a.scan(callee)
	order := make([]int32, len(p.Temps))
	for t := range order {
		order[t] = int32(t)
	}
	slices.SortFunc(order, func(x, y int32) int { return cmp.Or(cmp.Compare(a.weights[y], a.weights[x]), cmp.Compare(x, y)) })
	a.wasteLeft = wastePerStatement * len(a.points)
	for _, t := range order {
		if !a.follow(t, true) {
			a.wasteLeft -= len(a.live)
			a.spill(t)
			continue
		}
		for _, at := range a.live {
			a.points[at].pressure++
			p.peak = max(p.peak, int(a.points[at].pressure))
		}
		for _, call := range a.across {
			p.calls[call].held = append(p.calls[call].held, t)
		}
		p.Temps[t].LiveAtEntry = a.reachedEntry()
	}
}

func (a *allocator) reachedEntry() bool { return a.points[0].visitor == a.walks }

// spill follows the rest of a range only where a cost depends on it: the
// prologue stores a formal that came in a register only if it is live.
func (a *allocator) spill(t int32) {
	temp := &a.Temps[t]
	temp.Spilled, temp.LiveAtEntry = true, true
	if int(t) < min(len(a.Func.Proc.Formals), a.options.ArgRegs) {
		a.follow(t, false)
		temp.LiveAtEntry = a.reachedEntry()
	}
}

func (a *allocator) temp(name string) int32 {
	t, known := a.TempIndex[name]
	if !known {
		t = len(a.Temps)
		a.TempIndex[name] = t
		a.Temps, a.lastUse, a.weights = append(a.Temps, Temp{Name: name}), append(a.lastUse, cfg.None), append(a.weights, 0)
	}
	return int32(t)
}

// scan numbers the points, the temps and the calls.
func (a *allocator) scan(callee func(*ir.Call) int) {
	statements := 0
	for _, block := range a.Blocks {
		statements += len(block.Body) + 1
	}
	a.points, a.first = make([]point, 0, statements), make([]int32, 0, len(a.Blocks)+1)
	var weight int64
	noteUse := func(n ir.Node) {
		if temp, ok := n.(*ir.Temp); ok && temp.Name == ir.FP {
			a.UsesFP = true
		} else if ok {
			t := a.temp(temp.Name)
			a.uses = append(a.uses, use{int32(len(a.points)), a.lastUse[t]})
			a.lastUse[t] = int32(len(a.uses) - 1)
			a.weights[t] += weight
		}
	}
	statement := func(b int, s ir.Stm) {
		at := point{block: int32(b), assigns: cfg.None, call: cfg.None}
		call, result := ir.CallOf(s)
		if result == nil {
			ir.Walk(s, noteUse)
		} else {
			ir.Walk(s.(*ir.Move).Src, noteUse)
			at.assigns = a.temp(result.Name)
			a.weights[at.assigns] += weight
		}
		if _, returns := s.(*ir.Return); returns {
			if _, hasResult := a.TempIndex[ir.RV]; hasResult {
				noteUse(&ir.Temp{Name: ir.RV})
			}
		}
		if call != nil {
			at.call = int32(len(a.calls))
			a.calls = append(a.calls, callSite{callee: callee(call), args: len(call.Args)})
		}
		a.points = append(a.points, at)
	}
	loops := a.Graph.Loops()
	for b, block := range a.Blocks {
		a.first = append(a.first, int32(len(a.points)))
		weight = 1 << (3 * min(loops.Depth(b), maxWeightedDepth))
		for _, s := range block.Body {
			statement(b, s)
		}
		statement(b, block.End)
	}
	a.first = append(a.first, int32(len(a.points)))
}

// follow collects the range of temp t in a.live and a.across. If t must fit, it
// gives up at the first place that has no register left.
func (a *allocator) follow(t int32, mustFit bool) (whole bool) {
	a.walks++
	a.live, a.across = a.live[:0], a.across[:0]
	reach := func(at int32) {
		if a.points[at].visitor != a.walks {
			a.points[at].visitor = a.walks
			a.live = append(a.live, at)
		}
	}
	for u := a.lastUse[t]; u != cfg.None; u = a.uses[u].previous {
		reach(a.uses[u].point)
	}
	for i := 0; i < len(a.live); i++ {
		at := a.live[i]
		here := a.points[at]
		if mustFit && (int(here.pressure) >= a.options.Regs || a.wasteLeft < 0 && len(a.live) > shortRange) {
			return false
		}
		if at == a.first[here.block] {
			for _, e := range a.Graph.In(int(here.block)) {
				reach(a.first[a.Graph.Edges[e].From+1] - 1)
			}
			continue
		}
		before := a.points[at-1]
		if before.assigns == t {
			continue
		}
		if before.call != cfg.None {
			if mustFit && a.options.Saves == frame.CalleeSaves && len(a.calls[before.call].held) >= preserved(a.options) {
				return false
			}
			a.across = append(a.across, before.call)
		}
		reach(at - 1)
	}
	return true
}
