// Package bench holds the benchmark suite: programs in the .ir format, each
// with a training input, a reference input and the expected reference output.
// A program with a Tiger source, NAME.tig, is generated from it.
package bench

import "embed"

//go:generate go test -run TestGeneratedProgramsAreFresh . -update

// Files holds NAME.ir for each program, and inputs/NAME.train.in,
// inputs/NAME.ref.in and inputs/NAME.ref.out beside it.
//
//go:embed *.ir inputs
var Files embed.FS
