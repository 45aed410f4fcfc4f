package wasm

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
)

func TestRefusalsNameTheirCause(t *testing.T) {
	for fields, want := range map[string]string{
		`(func (param v128))`:                                       "SIMD",
		`(func v128.const i64x2 0 0 drop)`:                          "SIMD",
		`(table 1 funcref) (func table.size 0 drop)`:                "table.size",
		`(func unreachable ref.null func drop)`:                     "ref.null",
		`(func return_call 0)`:                                      "tail calls",
		`(tag)`:                                                     "exception handling",
		`(func try end)`:                                            "exception handling",
		`(memory 1 1 shared)`:                                       "threads",
		`(func atomic.fence)`:                                       "threads",
		`(memory i64 1)`:                                            "64-bit memories",
		`(memory 1) (memory 1)`:                                     "multiple memories",
		`(type (struct))`:                                           "garbage collection",
		`(global i32 i32.const 1 i32.const 1 i32.add)`:              "extended constant",
		`(import "env" "f" (func))`:                                 `"f" from "env"`,
		`(import "wasi_snapshot_preview1" "f" (func))`:              "not part of WASI",
		`(import "wasi_snapshot_preview1" "proc_exit" (func))`:      "other types",
		`(func i32.add)`:                                            "invalid module",
		`(func (export "_start") (param i32))`:                      "not a WASI command",
		`(table 10000001 funcref)`:                                  "limit of 10000000 entries",
		`(func (param` + strings.Repeat(" i32", maxValues+1) + `))`: "limit of 1000 parameters",
	} {
		_, err := Translate("m.wasm", bytes.NewReader(assemble(t, fields)))
		assert.ErrorContains(t, err, want, "%.60s", fields)
	}
	for module, want := range map[string]string{
		"(module)":                "not a binary",
		"\x00asm\x0d\x00\x01\x00": "component model",
		command("\x00\xff\x0b"):   "m.wasm:0x23: malformed module: unknown instruction 0xff",
		command("\x01" + leb(maxLocals+1) + "\x7f\x0b"): "limit of 50000 locals",
		header + "\x01" + sized(leb(1<<31)):             "more than the bytes",
		header + strings.Repeat("\x00", maxModuleBytes): "limit of 256 MiB",
	} {
		_, err := Translate("m.wasm", strings.NewReader(module))
		assert.ErrorContains(t, err, want)
	}
}

func TestStatementLimit(t *testing.T) {
	l, err := load("m.wasm", []byte(command("\x00\x00\x0b")))
	require.NoError(t, err)
	l.statements.Store(int64(l.mostStatements) - 1)
	assert.Nil(t, inFile("", func() { l.isCounted[0].Store(false); l.translate(0) }))
	assert.ErrorContains(t, inFile("", func() { l.isCounted[0].Store(false); l.translate(0) }), "limit of 10000000 statements")
}

func TestNames(t *testing.T) {
	p, err := Translate("m.wasm", bytes.NewReader(assemble(t,
		`(func $main) (func $exit) (func $wasm.memory) (func (export "b") (export "a")) (func) (func $func4) (func $named (export "_start"))`)))
	require.NoError(t, err)
	var names []string
	for _, proc := range p.Procs {
		names = append(names, proc.Name)
	}
	assert.Equal(t, []string{"main.0", "func.exit", "func.wasm.memory", "a", "func4", "func4.5", "named", "main"}, names)
	compile(t, p)
}

func TestFaultyNameSectionLeavesModuleValid(t *testing.T) {
	for _, names := range []string{"\x01\x7f", "\x01" + sized(leb(1<<31)), "\x02" + sized(leb(1<<31)), "\x01" + sized("\x01\x00\x01\xff")} {
		_, err := Translate("m.wasm", strings.NewReader(command("\x00\x0b")+"\x00"+sized(sized("name")+names)))
		assert.NoError(t, err, "%q", names)
	}
}

func TestBranchStructure(t *testing.T) {
	// Each _ is a call, and each ? a condition. The last block is the exit.
	for code, want := range map[string]string{
		`_ block block _ end end _`:                              "0>1",
		`? if _ else _ end _`:                                    "0>2 0>1 1>3 2>3 3>4",
		`? if _ end _`:                                           "0>2 0>1 1>2 2>3",
		`block block ? br_if 0 ? br_if 1 _ end end _`:            "0>1 0>3 1>2 1>3 2>3 3>4",
		`_ block loop _ ? br_if 1 br 0 end end _`:                "0>1 1>1 1>2 2>3",
		`block block block ? br_table 0 1 0 2 end _ end _ end _`: "0>3 0>1 0>2 1>2 2>3 3>4",
		`block _ br 0 _ loop _ end end _`:                        "0>1 1>2",
	} {
		text := strings.NewReplacer("br_", "br_", "_", "call 0", "?", "local.get 0").Replace(code)
		l, err := load("m.wasm", assemble(t, "(func) (func (param i32) "+text+")"))
		require.NoError(t, err, code)
		var edges []string
		for _, e := range canon.BasicBlocks(l.program.Procs[1]).Graph.Edges {
			edges = append(edges, fmt.Sprintf("%d>%d", e.From, e.To))
		}
		assert.Equal(t, want, strings.Join(edges, " "), code)
	}
}

// largeBodies are the shapes on which a translation could take quadratic time.
func largeBodies(n int) map[string]string {
	times := func(code string) string { return strings.Repeat(code, n) }
	return map[string]string{
		"blocks": times("\x02\x40") + times("\x20\x00\x0d\x00\x0b"),
		"ifs":    times("\x41\x01\x04\x40") + times("\x0b"),
		"loops":  times("\x03\x40") + times("\x20\x00\x0d\x00\x0b"),
		"stack":  times("\x20\x00") + times("\x41\x01\x21\x00") + times("\x1a"),
		"tree":   "\x20\x00" + times("\x20\x00\x6a") + "\x21\x00",
	}
}

func TestLargeShapesRun(t *testing.T) {
	for name, code := range largeBodies(100_000) {
		t.Run(name, func(t *testing.T) {
			p, err := Translate("m.wasm", strings.NewReader(command("\x01\x01\x7f"+code+"\x0b")))
			require.NoError(t, err)
			_, err = compile(t, p).Run(t.Context(), interp.Config{})
			assert.NoError(t, err)
		})
	}
}

func BenchmarkLargeShapes(b *testing.B) {
	for _, name := range []string{"blocks", "ifs", "loops", "stack", "tree"} {
		for _, n := range []int{10_000, 100_000} {
			module := []byte(command("\x01\x01\x7f" + largeBodies(n)[name] + "\x0b"))
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					_, err := load("m.wasm", module)
					require.NoError(b, err)
				}
			})
		}
	}
}

// BenchmarkStages times each stage on the modules of the real suite that are built.
func BenchmarkStages(b *testing.B) {
	files, _ := filepath.Glob("../../bench/real/*.wasm")
	for _, file := range files {
		module, err := os.ReadFile(file)
		require.NoError(b, err)
		p, err := Translate(file, bytes.NewReader(module))
		require.NoError(b, err)
		stage := func(name string, work func()) {
			b.Run(filepath.Base(file)+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(module)))
				for b.Loop() {
					work()
				}
			})
		}
		nameSections := decode(module).nameSections
		stage("validate", func() { validate(module, nameSections) })
		stage("translate", func() { load("m.wasm", module) })
		stage("compile", func() { compile(b, p) })
	}
}

func FuzzLoad(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(randomModule(seed))
	}
	f.Add([]byte(command("\x00\x0b") + "\x00" + sized(sized("name")+"\x01"+sized("\x01\x00\x01f"))))
	f.Fuzz(func(t *testing.T, module []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		l, err := load("m.wasm", module)
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<30))
		if err != nil {
			require.IsType(t, &ir.Error{}, err)
			return
		}
		newDriver(t, l, nil) // what is accepted compiles
	})
}
