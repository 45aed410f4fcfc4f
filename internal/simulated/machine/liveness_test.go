package machine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/internal/testgen/irgen"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

type temps map[string]bool

// dataFlow solves the book's equations, in = use + (out - def), by iteration
// over the statements. It returns what is live before each, and across each call.
func dataFlow(p *Proc) (in, across []temps) {
	stms := append(p.Statements(), &ir.Return{})
	labels, hasResult := map[string]int{}, slices.Contains(p.Proc.Formals, ir.RV)
	for i, s := range stms {
		in = append(in, temps{})
		if label, ok := s.(*ir.Label); ok {
			labels[label.Name] = i
		}
		ir.Walk(s, func(n ir.Node) {
			temp, ok := n.(*ir.Temp)
			hasResult = hasResult || ok && temp.Name == ir.RV
		})
	}
	if hasResult {
		in[len(stms)-1][ir.RV] = true
	}
	for changed := true; changed; {
		changed, across = false, nil
		for i, s := range slices.Backward(stms[:len(stms)-1]) {
			live := temps{}
			for _, target := range ir.Targets(s) {
				maps.Copy(live, in[labels[target]])
			}
			if !ir.EndsBlock(s) {
				maps.Copy(live, in[i+1])
			}
			var read ir.Node = s
			call, result := ir.CallOf(s)
			if result != nil {
				delete(live, result.Name)
				read = s.(*ir.Move).Src
			}
			if call != nil {
				across = append(across, maps.Clone(live))
			}
			ir.Walk(read, func(n ir.Node) {
				if temp, ok := n.(*ir.Temp); ok && temp.Name != ir.FP {
					live[temp.Name] = true
				}
			})
			changed = changed || len(live) != len(in[i])
			in[i] = live
		}
	}
	slices.Reverse(across)
	return in, across
}

func (p *Proc) unspilled(live temps) (names []string) {
	for name := range live {
		if !p.Temps[p.TempIndex[name]].Spilled {
			names = append(names, name)
		}
	}
	return names
}

func forRandomPrograms(t *testing.T, saves frame.Saves, check func(p *Program, about string)) {
	for seed := range uint64(40) {
		source, err := ir.Parse("random.ir", strings.NewReader(irgen.Source(seed)))
		require.NoError(t, err)
		linear := canon.Linearize(source, canon.Precise)
		for _, regs := range []int{0, 3, 8, 20, frame.MaxRegs} {
			check(Build(linear, frame.Options{ArgRegs: 2, Regs: regs, Saves: saves}), fmt.Sprintf("seed %d, %d registers", seed, regs))
		}
	}
}

func TestRegistersAgreeWithDataFlow(t *testing.T) {
	spills, held := 0, 0
	for _, saves := range []frame.Saves{frame.CallerSaves, frame.CalleeSaves} {
		forRandomPrograms(t, saves, func(p *Program, about string) {
			for _, proc := range p.Procs {
				in, across := dataFlow(proc)
				peak, crowded := 0, temps{}
				for _, live := range in {
					pressure := len(proc.unspilled(live))
					if peak = max(peak, pressure); pressure == p.Options.Regs {
						maps.Copy(crowded, live)
					}
				}
				require.Equal(t, peak, proc.peak, about)
				require.LessOrEqual(t, peak, p.Options.Regs, about)
				require.Len(t, proc.calls, len(across), about)
				for n, live := range across {
					want := proc.unspilled(live)
					held += len(want)
					if saves == frame.CallerSaves {
						require.ElementsMatch(t, want, proc.Saved(n), about)
						continue
					}
					require.Empty(t, proc.Saved(n), about)
					require.LessOrEqual(t, len(want), proc.calleeSaves, about)
					require.LessOrEqual(t, proc.calleeSaves, p.Options.Regs/2, about)
					if len(want) == p.Options.Regs/2 {
						maps.Copy(crowded, live)
					}
				}
				for i, temp := range proc.Temps {
					if temp.Spilled {
						spills++
						require.True(t, crowded[temp.Name], "%s: %s is spilled, though it fits", about, temp.Name)
					}
					if !temp.Spilled || i < min(len(proc.Proc.Formals), p.Options.ArgRegs) {
						require.Equal(t, in[0][temp.Name], temp.LiveAtEntry, "%s: %s", about, temp.Name)
					}
				}
			}
		})
	}
	require.NotZero(t, spills)
	require.NotZero(t, held)
}

// overwrites returns how many registers a call may change, by following every chain of calls.
func overwrites(p *Program, callee int, chain []int) int {
	switch {
	case callee == Builtin:
		return 0
	case callee == Indirect || slices.Contains(chain, callee):
		return p.Options.Regs
	}
	most := p.Procs[callee].peak
	for _, call := range p.Procs[callee].calls {
		if most < p.Options.Regs {
			most = max(most, len(call.held)+overwrites(p, call.callee, append(chain, callee)))
		}
	}
	return min(most, p.Options.Regs)
}

func TestInterprocAgreesWithFollowingEveryChainOfCalls(t *testing.T) {
	saved, avoided := 0, 0
	forRandomPrograms(t, frame.Interproc, func(p *Program, about string) {
		for _, proc := range p.Procs {
			for _, call := range proc.calls {
				safe := p.Options.Regs - overwrites(p, call.callee, nil)
				require.Equal(t, max(0, len(call.held)-safe), call.saves, about)
				saved, avoided = saved+call.saves, avoided+len(call.held)-call.saves
			}
		}
	})
	require.NotZero(t, saved)
	require.NotZero(t, avoided)
}
