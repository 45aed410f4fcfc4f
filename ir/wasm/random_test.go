package wasm

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
)

// All values are i32: the official tests cover the operators, and these the operand stack.
const (
	arities      = 4 // type p*arities+r has p parameters and r results
	randomFuncs  = 5
	randomLocals = 4
)

type generator struct {
	*rand.Rand
	strings.Builder
	types   []int // of the functions that may be called
	carried []int // by each enclosing label
	height  int   // of the stack in the current block
}

func (g *generator) op(pops, pushes int, code string) {
	for g.height < pops {
		g.value()
	}
	g.WriteString(code)
	g.height += pushes - pops
}

func (g *generator) value() {
	g.op(0, 1, []string{"\x41" + leb(g.IntN(128)), "\x20" + leb(g.IntN(randomLocals)), "\x20" + leb(g.IntN(randomLocals)), "\x23\x00", "\x41" + leb(g.IntN(16)) + "\x28\x00\x00"}[g.IntN(5)])
}

// sequence writes instructions that take a stack of one height to another.
func (g *generator) sequence(params, results int) {
	g.height = params
	for range g.IntN(40 / len(g.carried)) {
		g.instruction()
	}
	for g.height > results {
		g.op(2, 1, "\x6b") // a difference loses neither value
		if g.height == 1 && results == 0 {
			g.op(1, 0, "\x23\x00\x73\x24\x00")
		}
	}
	g.op(results, results, "")
}

func (g *generator) instruction() {
	depth, local := g.IntN(len(g.carried)), leb(g.IntN(randomLocals))
	carried := g.carried[len(g.carried)-1-depth]
	switch n := g.IntN(100); {
	case n < 20:
		g.value()
	case n < 21:
		for range 80 {
			g.value()
		}
	case n < 36:
		g.op(2, 1, string("\x6a\x6b\x6c\x73\x77\x46\x48\x4b"[g.IntN(8)]))
	case n < 39:
		g.op(1, 1, "\x45")
	case n < 45:
		g.op(1, 0, "\x21"+local)
	case n < 53:
		g.op(1, 1, "\x22"+local)
	case n < 56:
		g.op(1, 0, "\x24\x00")
	case n < 60:
		g.op(1, 1, "\x41\x0f\x71\x28\x00\x00")
	case n < 64:
		g.op(1, 1, "\x41\x0f\x71")
		g.value()
		g.op(2, 0, "\x36\x00\x00")
	case n < 68:
		g.op(3, 1, "\x1b")
	case n < 70:
		g.op(1, 0, "\x1a")
	case n < 77 && len(g.types) > 0:
		callee := g.IntN(len(g.types))
		kind := g.types[callee]
		g.op(kind/arities, kind%arities, []string{"\x10" + leb(callee), "\x41" + leb(callee) + "\x11" + leb(kind) + "\x00"}[g.IntN(2)])
	case n < 90 && len(g.carried) < 6:
		g.block()
	case n < 95:
		g.op(carried+1, carried, "\x0d"+leb(depth))
	case n < 96:
		g.op(carried, 0, "\x0c"+leb(depth))
	case n < 98:
		var cases []string
		for range 4 {
			if d := g.IntN(len(g.carried)); g.carried[len(g.carried)-1-d] == carried {
				cases = append(cases, leb(d))
			}
		}
		g.op(carried+1, 0, "\x41\x03\x71\x0e"+leb(len(cases))+strings.Join(cases, "")+leb(depth))
	default: // these may trap
		g.op(2, 1, []string{"\x6d", "\x70", "\x28\x00\x00\x6a", "\x6a\x41\x07\x71\x45\x04\x40\x00\x0b\x41\x01"}[g.IntN(4)])
	}
}

func (g *generator) block() {
	op, params, results := opBlock+g.IntN(3), g.IntN(arities), g.IntN(arities)
	pops, carried := params, results
	switch op {
	case opIf:
		pops++
	case opLoop:
		carried = params
	}
	g.op(pops, results, leb(op)+leb(params*arities+results))
	if op == opLoop { // the function returns once the fuel in global 1 is spent
		g.WriteString("\x23\x01\x41\x01\x6b\x24\x01\x23\x01\x41\x00\x48\x04\x40" + strings.Repeat("\x20\x00", g.carried[0]) + "\x0f\x0b")
	}
	after := g.height
	g.carried = append(g.carried, carried)
	if g.sequence(params, results); op == opIf && (params != results || g.IntN(2) == 0) {
		g.WriteByte(opElse)
		g.sequence(params, results)
	}
	g.WriteByte(opEnd)
	g.carried, g.height = g.carried[:len(g.carried)-1], after
}

// randomModule exports f, of three parameters and results, and state, which returns all that f can change.
func randomModule(seed uint64) []byte {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var types, funcs, bodies []string
	for kind := range arities * arities {
		types = append(types, "\x60"+sized(strings.Repeat("\x7f", kind/arities))+sized(strings.Repeat("\x7f", kind%arities)))
	}
	for i := range randomFuncs {
		kind := g.IntN(len(types))
		if i == randomFuncs-1 {
			kind = len(types) - 1
		}
		g.Reset()
		g.carried = []int{kind % arities}
		g.sequence(0, kind%arities)
		g.types, funcs, bodies = append(g.types, kind), append(funcs, leb(kind)), append(bodies, sized("\x01\x04\x7f"+g.String()+"\x0b"))
	}
	state := "\x00\x23\x00\x23\x01"
	for word := range 5 {
		state += "\x41" + leb(4*word) + "\x28\x00\x00"
	}
	return []byte(header + section(1, append(types, "\x60\x00"+sized(strings.Repeat("\x7f", 7)))...) + section(3, append(funcs, leb(len(types)))...) +
		section(4, "\x70\x00\x04") + section(5, "\x00\x01") + section(6, "\x7f\x01\x41\x05\x0b", "\x7f\x01\x41\x3f\x0b") +
		section(7, sized("f")+"\x00"+leb(randomFuncs-1), sized("state")+"\x00"+leb(randomFuncs)) + section(9, "\x00\x41\x00\x0b"+sized("\x00\x01\x02\x03")) +
		section(10, append(bodies, sized(state+"\x0b"))...) + section(11, "\x00\x41\x00\x0b"+sized("\x01\x00\x00\x00various bytes")))
}

func TestRandomModulesAgreeWithWazero(t *testing.T) {
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	invocations := []invocation{{"f", []int64{0, 1, 2}}, {"state", nil}, {"f", []int64{-7, 1 << 30, 0}}, {"state", nil}}
	const modules = 400
	trapped := 0
	for seed := range uint64(modules) {
		binary := randomModule(seed)
		oracle, err := runtime.Instantiate(ctx, binary)
		require.NoError(t, err, "seed %d", seed)
		var want [][]int64
		wantTrap := ""
		for _, in := range invocations {
			var args []uint64
			for _, arg := range in.args {
				args = append(args, uint64(uint32(arg)))
			}
			results, err := oracle.ExportedFunction(in.export).Call(ctx, args...)
			if err != nil {
				wantTrap, _, _ = strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
				trapped++
				break
			}
			var words []int64
			for _, r := range results {
				words = append(words, int64(int32(r)))
			}
			want = append(want, words)
		}
		require.NoError(t, oracle.Close(ctx))
		l, err := load("random.wasm", binary)
		require.NoError(t, err, "seed %d", seed)
		d := newDriver(t, l, invocations)
		for _, engine := range engines {
			got, err := d.run(engine, 0, 0, 1, 2, 3)
			require.Equal(t, want, got, "%s, seed %d: %v", engine, seed, err)
			if wantTrap != "" {
				require.ErrorContains(t, err, ourWords.Replace(wantTrap), "%s, seed %d", engine, seed)
			}
		}
	}
	require.InDelta(t, modules/2, trapped, modules*0.45, "both traps and returns must be common")
}

func TestDamagedModulesAreRefusedOrCompile(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 0)), 0
	for seed := range uint64(15) {
		module := randomModule(seed)
		for range 200 {
			damaged := slices.Clone(module)
			for range 1 + random.IntN(2) {
				damaged[random.IntN(len(damaged))] = byte(random.IntN(1 << (1 + random.IntN(8))))
			}
			if l, err := load("m.wasm", damaged); err == nil {
				newDriver(t, l, nil)
				accepted++
			}
		}
	}
	require.Positive(t, accepted)
}
