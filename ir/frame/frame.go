// Package frame holds the choices of a calling convention, and the layout of
// an activation record that follows from them.
package frame

import (
	"fmt"
	"slices"
	"strings"
)

// Options are the choices of a calling convention. Start from [Default].
type Options struct {
	Nonlocal   Nonlocal
	ArgRegs    int  // how many arguments travel in registers
	Regs       int  // how many registers can hold temps
	LeafFrames bool // give a frame even to a leaf procedure that needs none
	Saves      Saves
}

// Default returns static links, 6 argument registers, 16 registers for temps and caller saves.
func Default() Options { return Options{ArgRegs: 6, Regs: 16} }

// MaxRegs bounds ArgRegs and Regs.
const MaxRegs = 256

// Check reports why no machine has these options.
func (o Options) Check() error {
	if min(o.ArgRegs, o.Regs) < 0 || max(o.ArgRegs, o.Regs) > MaxRegs {
		return fmt.Errorf("a number of registers must be from 0 to %d", MaxRegs)
	}
	return nil
}

// Nonlocal is the way that a nested function reaches an outer one's variables.
// It matters only to front ends with nested functions.
type Nonlocal uint8

// The ways to reach outer variables.
const (
	StaticLink Nonlocal = iota // each frame points to that of the enclosing function
	Display                    // a global table points to the newest frame at each depth
	LambdaLift                 // outer variables, or their addresses, become arguments
)

var nonlocalNames = []string{"static-link", "display", "lambda-lift"}

func (n Nonlocal) String() string { return nonlocalNames[n] }

// ParseNonlocal reads what [Nonlocal.String] gives.
func ParseNonlocal(text string) (Nonlocal, error) { return parse[Nonlocal](nonlocalNames, text) }

// Saves says who preserves registers across a call.
type Saves uint8

// The ways to preserve registers.
const (
	CallerSaves Saves = iota // around each call, the caller saves what it needs afterwards
	CalleeSaves              // half the registers survive calls, and who uses them saves them once
	Windows                  // each call gets fresh registers, until the windows run out
	Interproc                // the caller saves only what that callee would overwrite
)

var savesNames = []string{"caller", "callee", "windows", "interproc"}

func (s Saves) String() string { return savesNames[s] }

// ParseSaves reads what [Saves.String] gives.
func ParseSaves(text string) (Saves, error) { return parse[Saves](savesNames, text) }

func parse[T Nonlocal | Saves](names []string, text string) (T, error) {
	i := slices.Index(names, text)
	if i < 0 {
		return 0, fmt.Errorf("want one of %s", strings.Join(names, ", "))
	}
	return T(i), nil
}
