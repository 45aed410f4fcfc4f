// Package stale matches the code of two builds, so that a run of the old one can train the new.
//
// A [Matcher] is a value, like a scheduler. Hand yours to tracesched.Command, and choose it with -match.
// What it leaves unmatched is inferred.
package stale

import (
	"cmp"
	"fmt"

	"github.com/tracesched/tracesched/cfg"
)

// A Func is a function of one build. A build lists them in the order of their addresses.
type Func struct {
	Symbols []string // none if the file is stripped
	Size    int
	// Graph is nil if the code is not known: a recording has only the functions that ran. Computed jumps have no edges.
	Graph *cfg.Graph
	Code  [][]Instruction // by block, without padding and without the jump that may end it
}

// An Instruction is what stays of one when code moves, or gets other registers.
type Instruction struct {
	Operation uint16
	// IsNegated tells a branch from its opposite, which has the same Operation.
	IsNegated bool
	Constants uint32 // a hash of those that are no address, and no place on the stack
	Callee    int32  // the function that it calls or jumps to, or None
}

// A Match is one function in both builds.
type Match struct {
	Old, New int
	Blocks   []int // by new block: the old one, or None
}

// A Matcher is a named way to match two builds. Calls may be concurrent, must leave
// their input as it is, and must give the same answer to the same input.
type Matcher struct {
	Name string
	// Match may use a function only once, and only functions that have a Graph.
	Match func(old, new []Func) ([]Match, error)
}

// Builtin returns the matchers that come with tracesched, the default first.
func Builtin() []Matcher { return []Matcher{Contents()} }

// Apply runs a matcher, and checks its answer. A panic comes back as an error.
func (m Matcher) Apply(old, new []Func) (matches []Match, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			matches, err = nil, fmt.Errorf("matcher %s: %w", m.Name, err)
		}
	}()
	matches, err = m.Match(old, new)
	isOldUsed, isNewUsed := make([]bool, len(old)), make([]bool, len(new))
	for _, match := range matches {
		if err := cmp.Or(err, match.check(old, new)); err != nil {
			return nil, err
		} else if isOldUsed[match.Old] || isNewUsed[match.New] {
			return nil, fmt.Errorf("the old function %d or the new function %d is matched twice", match.Old, match.New)
		}
		isOldUsed[match.Old], isNewUsed[match.New] = true, true
	}
	return matches, err
}

func (m *Match) check(old, new []Func) error {
	hasGraph := func(funcs []Func, f int) bool { return 0 <= f && f < len(funcs) && funcs[f].Graph != nil }
	if !hasGraph(old, m.Old) || !hasGraph(new, m.New) {
		return fmt.Errorf("the old function %d or the new function %d does not exist, or has no graph", m.Old, m.New)
	}
	g := new[m.New].Graph
	if len(m.Blocks) != len(g.Blocks) {
		return fmt.Errorf("function %s has %d blocks, and its match lists %d", g.Name, len(g.Blocks), len(m.Blocks))
	}
	for b, before := range m.Blocks {
		if before < cfg.None || before >= len(old[m.Old].Graph.Blocks) {
			return fmt.Errorf("function %s: block %d is matched with block %d, which does not exist", g.Name, b, before)
		}
	}
	return nil
}
