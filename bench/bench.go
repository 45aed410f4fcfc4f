// Package bench holds the benchmark suite: programs in the .ir format, each
// with a training input, a reference input and the expected reference output.
package bench

import "embed"

// Files holds NAME.ir for each program, and inputs/NAME.train.in,
// inputs/NAME.ref.in and inputs/NAME.ref.out beside it.
//
//go:embed *.ir inputs
var Files embed.FS
