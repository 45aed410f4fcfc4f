package wasm

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/interp"
)

type specCommand struct {
	Type, Name, Filename, Text string
	ModuleType                 string `json:"module_type"`
	Line                       int
	Action                     struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

type specValue struct{ Type, Value string }

func (v specValue) word() int64 {
	bits, _ := strconv.ParseUint(v.Value, 10, 64)
	switch {
	case v.Value == "null":
		return 0
	case strings.HasSuffix(v.Type, "ref"):
		return int64(bits) + 1
	case strings.HasSuffix(v.Type, "32"):
		return int64(int32(bits))
	}
	return int64(bits)
}

func (v specValue) matches(word int64) bool {
	quiet, magnitude := int64(0x7ff8<<48), word&(1<<63-1)
	if v.Type == "f32" && word == int64(int32(word)) {
		quiet, magnitude = 0x7fc0<<16, word&(1<<31-1)
	}
	switch v.Value {
	case "nan:canonical":
		return magnitude == quiet
	case "nan:arithmetic":
		return magnitude&quiet == quiet
	}
	return word == v.word()
}

// An instance is a module of a script, with the commands that act on it.
type instance struct {
	definition                 specCommand
	linked                     *linked
	refusal                    string
	registered, changedOutside bool
	commands                   []specCommand
}

func (in *instance) add(c specCommand, counts tally) {
	switch {
	case in.refusal != "":
		counts.skipped(c, in.refusal)
	case in.changedOutside:
		counts.skipped(c, "another module may have changed this one")
	case c.Action.Type == "get":
		counts.skipped(c, "the host reads an exported global")
	default:
		in.commands = append(in.commands, c)
	}
}

// check makes all invocations that return in one run. A trap ends a program, so
// each that traps gets a run of its own, after those before it that return.
func (in *instance) check(t *testing.T, counts tally) {
	invocations := make([]invocation, len(in.commands))
	for i, c := range in.commands {
		invocations[i].export = c.Action.Field
		for _, arg := range c.Action.Args {
			invocations[i].args = append(invocations[i].args, arg.word())
		}
		counts.ran(c)
	}
	counts.ran(in.definition)
	d := newDriver(t, in.linked, invocations)
	for _, engine := range engines {
		var returning []int
		for i, c := range in.commands {
			if c.Type == "assert_return" || c.Type == "action" {
				returning = append(returning, i)
				continue
			}
			var maxMemory int64
			if c.Type == "assert_exhaustion" {
				maxMemory = 1 << 20
			}
			results, err := d.run(engine, maxMemory, append(slices.Clone(returning), i)...)
			assert.Len(t, results, len(returning), "%s, line %d", engine, c.Line)
			assertTrap(t, engine, c, err)
		}
		results, err := d.run(engine, 0, returning...)
		if in.definition.Type == "assert_uninstantiable" {
			assertTrap(t, engine, in.definition, err)
			continue
		}
		assert.NoError(t, err, "%s, module at line %d", engine, in.definition.Line)
		assert.Equal(t, len(returning), len(results), "%s, module at line %d", engine, in.definition.Line)
		for i, got := range results {
			if c := in.commands[returning[i]]; c.Type == "assert_return" && !slices.EqualFunc(c.Expected, got, specValue.matches) {
				t.Errorf("%s, line %d: got %d, want %v", engine, c.Line, got, c.Expected)
			}
		}
	}
}

var ourWords = strings.NewReplacer("call stack exhausted", "stack overflow", "integer divide by zero", "division by zero")

func assertTrap(t *testing.T, engine string, c specCommand, err error) {
	trap, trapped := errors.AsType[*interp.Trap](err)
	if assert.True(t, trapped, "%s, line %d: want %s, got %v", engine, c.Line, c.Text, err) {
		assert.Contains(t, trap.Cause, ourWords.Replace(strings.TrimRight(c.Text, " 0123456789")), "%s, line %d", engine, c.Line)
	}
}
