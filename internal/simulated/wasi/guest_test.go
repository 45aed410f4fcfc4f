package wasi_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/internal/simulated/wasi"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/wasm"
)

func newOracle(t *testing.T) wazero.Runtime {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { runtime.Close(t.Context()) })
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	return runtime
}

func TestSignaturesAreWazeros(t *testing.T) {
	letters := func(types []api.ValueType) (text string) {
		for _, kind := range types {
			text += map[api.ValueType]string{api.ValueTypeI32: "i", api.ValueTypeI64: "I"}[kind]
		}
		return text
	}
	want := newOracle(t).Module(wasi_snapshot_preview1.ModuleName).ExportedFunctionDefinitions()
	assert.Len(t, wasi.Names(), len(want))
	for name, f := range want {
		params, results, ok := wasi.Signature(name)
		assert.True(t, ok, name)
		assert.Equal(t, letters(f.ParamTypes())+":"+letters(f.ResultTypes()), params+":"+results, name)
	}
}

func TestRunsThatCannotWork(t *testing.T) {
	call := &ir.Call{Func: &ir.Name{Name: "wasi.random_get"}, Args: []ir.Exp{&ir.Const{}, &ir.Const{}}}
	trees := &ir.Program{Procs: []*ir.Proc{{Name: ir.Main, Body: []ir.Stm{&ir.Eval{Exp: call}}}}}
	program, err := interp.Compile(trees, canon.Precise, frame.Default())
	require.NoError(t, err)
	_, err = program.Run(t.Context(), interp.Config{})
	assert.ErrorContains(t, err, "wasi.random_get needs a MEMORY")
	for _, config := range []interp.Config{{MaxSteps: -1}, {MaxMemory: -1}} {
		_, err = program.Run(t.Context(), config)
		assert.ErrorContains(t, err, "a limit is negative")
	}
}

func TestGoProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "guest.wasm")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./testdata/guest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	messages, err := build.CombinedOutput()
	require.NoError(t, err, "%s", messages)
	binary, err := os.ReadFile(path)
	require.NoError(t, err)
	input := strings.Repeat("a b c d e f g h i j k a\n", 300)

	var want strings.Builder
	var now atomic.Int64
	_, err = newOracle(t).InstantiateWithConfig(t.Context(), binary, wazero.NewModuleConfig().
		WithArgs("program", "two words", "").WithStdin(strings.NewReader(input)).WithStdout(&want).
		WithNanotime(func() int64 { return now.Add(1000) }, 1).WithNanosleep(func(ns int64) { now.Add(ns) }))
	require.Equal(t, sys.NewExitError(7), err)
	require.Contains(t, want.String(), "1 2 3 3h0m0s\nopened: false\n")

	trees, err := wasm.Translate(path, bytes.NewReader(binary))
	require.NoError(t, err)
	program, err := interp.Compile(trees, canon.Precise, frame.Default())
	require.NoError(t, err)
	run := func(stdin io.Reader) (*interp.Result, string) {
		var stdout, stderr strings.Builder
		result, err := program.Run(t.Context(), interp.Config{Args: []string{"two words", ""}, Stdin: stdin, Stdout: &stdout, Stderr: &stderr})
		require.NoError(t, err, stderr.String())
		assert.Equal(t, want.String(), stdout.String())
		assert.EqualValues(t, 7, result.ExitCode)
		return result, stderr.String()
	}
	whole, wholeLog := run(strings.NewReader(input))
	eager := program
	source, err := wasm.Open(path, bytes.NewReader(binary))
	require.NoError(t, err)
	program, err = interp.CompileDeferred(source, canon.Precise, frame.Default())
	require.NoError(t, err)
	assert.True(t, reflect.DeepEqual(eager.CFG(), program.CFG()) && slices.Equal(eager.Steps(), program.Steps()), "deferring changes the program")
	dripped, drippedLog := run(iotest.OneByteReader(strings.NewReader(input)))
	assert.Contains(t, wholeLog, "2000-01-01 03:00:00")
	assert.Equal(t, wholeLog, drippedLog)
	assert.True(t, assert.ObjectsAreEqual(whole, dripped), "the counts depend on how the input arrives")
}
