// Package wasm translates a WebAssembly command module for WASI to trees.
//
// Each function becomes a procedure with its name and its branches, locals
// become temps, and the operand stack is folded into expressions. Globals and
// tables are data, and the linear memory is a separate, checked [ir.Memory].
// A 32-bit value, integer or float, is held with its sign extended.
//
// A br_if and a br are one two-way branch, and labels that meet are one. Only a function's end gets
// an empty block of its own, which adds a fall-through to each return. Results after the first are data too.
package wasm

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/internal/attempt"
)

const maxModuleBytes = 256 << 20

// Translate reads a binary module, which must export _start. It takes
// WebAssembly 2.0 without SIMD and without table or reference instructions. A
// fault in the module is an [*ir.Error], whose position is a byte offset.
func Translate(file string, r io.Reader) (*ir.Program, error) {
	deferred, err := Open(file, r)
	if err != nil {
		return nil, err
	}
	return deferred.Whole()
}

// Open is [Translate] that leaves each function as it is until its body is wanted.
func Open(file string, r io.Reader) (*ir.Deferred, error) {
	binary, err := io.ReadAll(io.LimitReader(r, maxModuleBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	l, err := outline(file, binary)
	if err != nil {
		return nil, err
	}
	start, exported := l.exports["_start"]
	if !exported || l.funcs[start].signature != (signature{}) {
		return nil, &ir.Error{File: file, Cause: "not a WASI command: the module exports no function _start without parameters and results"}
	}
	main := append(l.startup, &ir.Eval{Exp: call(ir.Pos{}, l.funcs[start].name)})
	l.program.Procs = append(l.program.Procs, &ir.Proc{Name: ir.Main})
	return &ir.Deferred{Outline: l.program, Body: func(proc int) ([]ir.Stm, error) {
		if proc == len(l.program.Procs)-1 {
			return main, nil
		}
		return l.bodyOf(proc)
	}}, nil
}

func (l *linked) bodyOf(proc int) (body []ir.Stm, err error) {
	err = inFile(l.program.File, func() { body = l.translate(proc) })
	return body, err
}

// outline declares all but main.
func outline(file string, binary []byte) (l *linked, err error) {
	err = inFile(file, func() {
		if len(binary) > maxModuleBytes {
			fail(0, fmt.Sprintf("the module is larger than the limit of %d MiB", maxModuleBytes>>20))
		}
		// Decoding comes first, because it names what is unsupported, and refuses
		// the absurd counts for which the validator would allocate.
		m := decode(binary)
		validate(binary, m.nameSections)
		l = link(m, maxStatements+len(binary))
		l.program.File = file
	})
	return l, err
}

// inFile returns the fault with which work fails, placed in that file, or nil.
func inFile(file string, work func()) error {
	if fault := attempt.Catch[ir.Error](work); fault != nil {
		fault.File = file
		return fault
	}
	return nil
}

// fail ends the current [attempt.Catch].
func fail(offset int, cause string) { panic(&ir.Error{Pos: position(offset), Cause: cause}) }

func unsupported(offset int, feature string) { fail(offset, "unsupported feature: "+feature) }

func position(offset int) ir.Pos { return ir.Pos{Col: int32(offset)} }

// validate lets the translation take types and indexes on trust.
func validate(binary []byte, nameSections []int) {
	// Under another title the validator skips a name section. It would refuse a
	// faulty one, and allocate for any count in it.
	binary = slices.Clone(binary)
	for _, at := range nameSections {
		binary[at] = '_'
	}
	ctx := experimental.WithFunctionListenerFactory(context.Background(), stopWhenValid{})
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithDebugInfoEnabled(false))
	defer runtime.Close(ctx)
	err := func() (err error) {
		defer func() {
			if cause := recover(); cause != nil && cause != (stopWhenValid{}) {
				err = fmt.Errorf("%v", cause)
			}
		}()
		_, err = runtime.CompileModule(ctx, binary)
		return err
	}()
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		fail(0, "invalid module: "+cause)
	}
}

// stopWhenValid ends wazero's work between validating a module and compiling
// it, which is when it asks for listeners. Compiling takes 64 bytes for each
// declared local, and as long again as all else.
type stopWhenValid struct{}

func (stopWhenValid) NewFunctionListener(api.FunctionDefinition) experimental.FunctionListener {
	panic(stopWhenValid{})
}
