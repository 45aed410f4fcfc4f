package interp_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/irgen"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
)

const randomPrograms = 120

var conventions = []frame.Options{
	frame.Default(),
	{},
	{ArgRegs: 2, Regs: 4, Saves: frame.CalleeSaves, LeafFrames: true},
	{ArgRegs: 6, Regs: 5, Saves: frame.Windows},
	{ArgRegs: 12, Regs: 8, Saves: frame.Interproc},
}

func parse(t testing.TB, text string) *ir.Program {
	t.Helper()
	source, err := ir.Parse("test.ir", strings.NewReader(text))
	require.NoError(t, err)
	return source
}

func compile(t testing.TB, source *ir.Program, commute canon.Commute, options frame.Options) *interp.Program {
	t.Helper()
	p, err := interp.Compile(source, commute, options)
	require.NoError(t, err)
	return p
}

// An outcome is all that can be seen of a run.
type outcome struct {
	Output, Cause string
	ExitCode      int64
	Calls         []interp.Activation
}

func watch(t *testing.T, run func(interp.Config) (int64, error)) outcome {
	t.Helper()
	var output strings.Builder
	code, err := run(interp.Config{Stdin: strings.NewReader("12 -7 x 900"), Stdout: &output})
	if trap, ok := errors.AsType[*interp.Trap](err); ok {
		return outcome{Output: output.String(), Cause: trap.Cause, Calls: trap.Calls}
	}
	require.NoError(t, err)
	return outcome{Output: output.String(), ExitCode: code}
}

func walking(p *interp.Program, stage *ir.Program) func(interp.Config) (int64, error) {
	return func(c interp.Config) (int64, error) { return p.Evaluate(context.Background(), stage, c) }
}

func fast(p *interp.Program) func(interp.Config) (int64, error) {
	return func(c interp.Config) (int64, error) {
		result, err := p.Run(context.Background(), c)
		if result == nil {
			return 0, err
		}
		return result.ExitCode, err
	}
}

// randomLayout keeps some neighbours together, so that every kind of ending occurs.
func randomLayout(t *testing.T, r *rand.Rand, p *cfg.Program) (layout cfg.Layout, train cfg.Profile) {
	orders, train := make([][]int, len(p.Funcs)), cfg.NewProfile(p)
	for f, g := range p.Funcs {
		for b := range g.Blocks {
			orders[f] = append(orders[f], b)
		}
		rest := orders[f][1:]
		for range r.IntN(len(rest) + 1) {
			i, j := r.IntN(len(rest)), r.IntN(len(rest))
			rest[i], rest[j] = rest[j], rest[i]
		}
		for e := range g.Edges {
			train[f].Edges[e] = r.Int64N(3)
		}
	}
	var slot cfg.Slot
	for len(layout) < p.Blocks() {
		if len(orders[slot.Func]) == 0 || r.IntN(8) == 0 {
			slot.Func, slot.Trace = r.IntN(len(orders)), slot.Trace+1
			continue
		}
		slot.Block, orders[slot.Func] = orders[slot.Func][0], orders[slot.Func][1:]
		slot.Align = []int{0, 0, 0, 0, 1, 8, 32}[r.IntN(7)]
		layout = append(layout, slot)
		slot.Section += r.IntN(20) / 19
	}
	require.NoError(t, layout.Check(p))
	if r.IntN(4) == 0 {
		return layout, nil
	}
	return layout, train
}

func requireCanonical(t *testing.T, p *ir.Program, scheduled bool) {
	for _, proc := range p.Procs {
		for i, s := range proc.Body {
			allowed, result := ir.CallOf(s)
			if _, isMove := s.(*ir.Move); isMove && result == nil {
				allowed = nil
			}
			ir.Walk(s, func(n ir.Node) {
				switch n.(type) {
				case *ir.Seq, *ir.ESeq, *ir.Call:
					if n != ir.Node(allowed) {
						t.Fatalf("not canonical: %s", ir.Format(s))
					}
				}
			})
			if branch, ok := s.(*ir.CJump); ok && scheduled {
				rest := proc.Body[i+1:]
				next := rest[slices.IndexFunc(rest, func(s ir.Stm) bool { _, is := s.(*ir.Comment); return !is })]
				require.Equal(t, &ir.Label{Name: branch.False}, next)
			}
		}
	}
}

func TestRandomProgramsAgreeAtEveryStage(t *testing.T) {
	endings := map[string]int{}
	for seed := range uint64(randomPrograms) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source, r := parse(t, irgen.Source(seed)), rand.New(rand.NewPCG(seed, 1))
			want := watch(t, walking(compile(t, source, canon.Precise, frame.Default()), source))
			endings[strings.SplitN(want.Cause, " ", 2)[0]]++
			for _, commute := range []canon.Commute{canon.Precise, canon.Book, canon.Never} {
				p := compile(t, source, commute, conventions[r.IntN(len(conventions))])
				require.Equal(t, want, watch(t, fast(p)), "register code, %s", commute)
				layout, train := randomLayout(t, r, p.CFG())
				stages := []*ir.Program{source, p.Linear(), p.Machine().Blocks(), p.TracesOf(p.CFG(), layout, train)}
				for i, stage := range stages {
					require.Equal(t, want, watch(t, walking(p, stage)), "stage %d, %s", i, commute)
					if i > 0 {
						requireCanonical(t, stage, i == len(stages)-1)
					}
					if uint64(commute) != seed%3 {
						continue
					}
					var dump strings.Builder
					require.NoError(t, ir.Print(&dump, stage))
					again := watch(t, fast(compile(t, parse(t, dump.String()), commute, frame.Default())))
					again.Calls = want.Calls // a dump has its own lines
					require.Equal(t, want, again, "dump of stage %d, %s", i, commute)
				}
			}
		})
	}
	assert.Greater(t, endings[""], randomPrograms/2)
	assert.Greater(t, len(endings), 5, "kinds of trap: %v", endings)
}

func TestDerivedNumbersEqualThoseOfTheLaidOutCode(t *testing.T) {
	compared, windowTraffic := 0, int64(0)
	for seed := range uint64(randomPrograms) {
		source, r := parse(t, irgen.Source(seed)), rand.New(rand.NewPCG(seed, 2))
		p := compile(t, source, canon.Commute(seed%3), conventions[seed%5])
		var steps []uint32
		result, err := p.Run(t.Context(), interp.Config{OnSteps: func(chunk []uint32) { steps = append(steps, chunk...) }})
		if err != nil {
			continue // a run that traps has no numbers
		}
		compared++
		for _, geometry := range []cost.Geometry{{Size: 256, Ways: 1, Line: 16}, {Size: 1536, Ways: 4, Line: 64}} {
			layout, train := randomLayout(t, r, p.CFG())
			traces := p.TracesOf(p.CFG(), layout, train)
			cache, err := cost.NewCache(geometry)
			require.NoError(t, err)
			twin := newProcessor(p.Machine(), source, traces, layout, cache)
			_, err = p.Observe(traces, interp.Config{}, twin.observe)
			require.NoError(t, err)

			image := cost.Place(p.CFG(), layout, train)
			replay, err := cost.NewReplay(image, p.Steps(), geometry)
			require.NoError(t, err)
			replay.Feed(steps)
			derived := make([]numbers, len(source.Procs))
			for f, counts := range result.Profile {
				derived[f] = numbers{Branches: image.Branches(f, counts), Stack: result.Stack[f], CodeBytes: image.CodeBytes(f), Callees: map[string]int64{}}
				for _, call := range counts.Calls {
					derived[f].Callees[call.Callee] += call.Count
				}
				windowTraffic += derived[f].WindowInstructions
			}
			for i, step := range p.Steps() {
				derived[step.Func].Instructions += result.Steps[i] * int64(image.Span(step).Size/4)
				derived[step.Func].Misses += replay.Misses[i]
			}
			require.Equal(t, twin.numbers, derived, "seed %d", seed)
		}
	}
	assert.Greater(t, compared, randomPrograms/2)
	assert.Positive(t, windowTraffic)
}

// The loop has its own copy of many operators, in forms with and without a constant.
func TestRegisterCodeComputesEveryOperator(t *testing.T) {
	values := []int64{0, 1, -1, -2, 33, 1<<31 - 1, -1 << 31, 1 << 32, -1 << 63, ir.NaN, ir.NaN32, 0x3ff8 << 48, 0x3fc00000}
	var text, want strings.Builder
	expect := func(exp string, value int64) {
		fmt.Fprintf(&text, "EXP(CALL(NAME printi, %s)) EXP(CALL(NAME putc, 10))\n", exp)
		fmt.Fprintln(&want, value)
	}
	for _, a := range values {
		for _, b := range values {
			text.Reset()
			want.Reset()
			fmt.Fprintf(&text, "MOVE(a, %d) MOVE(b, %d)\n", a, b)
			for _, operands := range []string{"a, b", fmt.Sprint("a, ", b), fmt.Sprint(a, ", b")} {
				for op := range ir.FToU32 + 1 {
					if value, ok := op.Apply(a, b); op.Unary() && b == 0 {
						expect(fmt.Sprintf("UNOP(%s, a)", op), value)
					} else if ok && !op.Unary() {
						expect(fmt.Sprintf("BINOP(%s, %s)", op, operands), value)
					}
				}
				for rel := range ir.FNGE32 + 1 {
					var holds int64
					if rel.Holds(a, b) {
						holds = 1
						fmt.Fprintf(&text, "CHECK(%s, %s, \"fails\")\n", rel, operands)
					}
					expect(fmt.Sprintf("SELECT(%s, %s, 1, 0)", rel, operands), holds)
					expect(fmt.Sprintf("ESEQ(SEQ(MOVE(c, 0), CJUMP(%s, %s, y%d, n%[3]d), LABEL y%[3]d, MOVE(c, 1), LABEL n%[3]d), c)", rel, operands, text.Len()), holds)
				}
			}
			p := compile(t, parse(t, text.String()), canon.Precise, frame.Default())
			require.Equal(t, outcome{Output: want.String()}, watch(t, fast(p)), "operands %d and %d", a, b)
		}
	}
}
