// Package tiger translates the Tiger language of Appel's "Modern Compiler
// Implementation" to trees.
//
// A program is parsed, then checked, which also notes which functions use which
// variables, and then translated as in chapter 7 of the book, ESEQs and all.
// The library is written in the tree language, so it is laid out with the rest.
package tiger

import (
	"fmt"
	"io"

	"github.com/tracesched/tracesched/internal/files/textfile"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/internal/attempt"
)

// Limits on a program. The last two bound what would otherwise grow with the
// square of its length.
const (
	maxSourceBytes     = 64 << 20
	maxNesting         = 20_000 // of expressions; each operator in a chain nests once
	maxFunctionDepth   = 200
	maxLiftedArguments = 2_000_000
)

// Translate reads a Tiger program, whose expression becomes the body of main.
// Of the options, only Nonlocal changes the trees. A fault in the program is an
// [*ir.Error].
func Translate(file string, r io.Reader, options frame.Options) (program *ir.Program, err error) {
	text, err := textfile.ReadAll(r, maxSourceBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if fault := attempt.Catch[ir.Error](func() { program = translate(check(parse(text)), options.Nonlocal) }); fault != nil {
		fault.File = file
		return nil, fault
	}
	program.File = file
	return program, nil
}

// fail ends the translation; Translate recovers.
func fail(at ir.Node, cause string) { panic(&ir.Error{Pos: at.Position(), Cause: cause}) }

// A depth counts the nesting of a recursive pass.
type depth int

func (d *depth) enter(at ir.Node) {
	if *d++; *d > maxNesting {
		fail(at, fmt.Sprintf("expressions nest deeper than the limit of %d", maxNesting))
	}
}

func (d *depth) leave() { *d-- }
