package wasm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/ir"
)

// edits reword what wabt 1.0.32 cannot read, and take from a module the few
// things out of scope that would cost all its other assertions. Each is a
// pattern and its replacement.
var edits = map[string][][2]string{
	"comments": {{`(?s)\(module quote.*`, `(module (func (export "f1") (export "f2") (export "f3") (result i32) (i32.const 1) (return (i32.const 2))))
		(assert_return (invoke "f1") (i32.const 2)) (assert_return (invoke "f2") (i32.const 2)) (assert_return (invoke "f3") (i32.const 2))`}},
	"if":         {{`\(if \(i32.const 1\) \(i32.eqz\)`, `(if (i32.eqz (i32.const 1))`}},
	"elem":       {{`funcref \(global.get 0\)`, `funcref (ref.null func)`}}, // in a module that imports
	"table_fill": {{`\(table.fill \(`, `(table.fill 0 (`}},
	"table_get":  {{`\(table.get \(`, `(table.get 0 (`}},
	"table_set":  {{`\(table.set \(`, `(table.set 0 (`}},
	"table_grow": {{`\(table.grow \(`, `(table.grow 0 (`}, {`table.size\)`, `table.size 0)`}},
	"global": {
		{`(?m)^  \(global \(import "spectest" "global_(i..)"\) i..\)`, `(global $1 ($1.const 666))`},
		{`(\$z. (i..)) \(global.get .\)`, `$1 ($2.const 666)`},
	},
	"table_size": {{`table.size\)`, `table.size 0)`}},
}

// TestSpec runs the official tests of WebAssembly 2.0; -v prints the tally.
func TestSpec(t *testing.T) {
	shared := os.Getenv("TRACESCHED_SHARED")
	scripts, _ := filepath.Glob(filepath.Join(shared, "wasm-spec", "*.wast"))
	if shared == "" || len(scripts) == 0 {
		t.Skip("TRACESCHED_SHARED does not name the folder that holds wasm-spec/")
	}
	needTool(t, "wast2json")
	counts := tally{}
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".wast")
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			runScript(t, dir, convert(t, script, dir, edits[name]), counts)
		})
	}
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%6d %s", counts[what], what)
	}
}

type tally map[string]int

func (c tally) ran(command specCommand) { c["ran "+command.Type]++ }

func (c tally) skipped(command specCommand, why string) { c["skipped "+command.Type+": "+why]++ }

func convert(t *testing.T, script, dir string, edits [][2]string) []specCommand {
	text, err := os.ReadFile(script)
	require.NoError(t, err)
	for _, edit := range edits {
		text = regexp.MustCompile(edit[0]).ReplaceAll(text, []byte(edit[1]))
	}
	in, out := filepath.Join(dir, "s.wast"), filepath.Join(dir, "s.json")
	require.NoError(t, os.WriteFile(in, text, 0o600))
	messages, err := exec.Command("wast2json", in, "-o", out).CombinedOutput()
	require.NoError(t, err, "%s", messages)
	text, err = os.ReadFile(out)
	require.NoError(t, err)
	var converted struct{ Commands []specCommand }
	require.NoError(t, json.Unmarshal(text, &converted))
	return converted.Commands
}

func runScript(t *testing.T, dir string, commands []specCommand, counts tally) {
	var all []*instance
	named := map[string]*instance{} // "" is the latest
	for _, c := range commands {
		switch {
		case c.Type == "register":
			named[c.Name].registered = true
		case c.Filename == "":
			named[c.Action.Module].add(c, counts)
		case c.ModuleType == "text":
			counts.skipped(c, "the text format")
		default:
			binary, err := os.ReadFile(filepath.Join(dir, c.Filename))
			require.NoError(t, err)
			l, err := load(c.Filename, binary)
			if c.Type != "module" && c.Type != "assert_uninstantiable" {
				assert.Error(t, err, "line %d: %s: %s", c.Line, c.Type, c.Text)
				counts.ran(c)
				continue
			}
			in := &instance{definition: c, linked: l, refusal: scopeOf(t, c, err)}
			if all = append(all, in); c.Type == "module" {
				named[""], named[c.Name] = in, in
			}
			if in.refusal != "" {
				counts.skipped(c, in.refusal)
				for _, earlier := range all {
					earlier.changedOutside = earlier.changedOutside || earlier.registered && strings.Contains(in.refusal, "import")
				}
			}
		}
	}
	for _, in := range all {
		if in.refusal == "" {
			in.check(t, counts)
		}
	}
}

// scopeOf returns why a valid module was refused, which only its features may cause.
func scopeOf(t *testing.T, c specCommand, err error) string {
	fault, refused := errors.AsType[*ir.Error](err)
	if !refused {
		return ""
	}
	if strings.Contains(fault.Cause, "the import of") {
		return "imports from another module"
	}
	assert.Regexp(t, "^unsupported feature: (table|reference) instructions|limit of", fault.Cause, fmt.Sprint("line ", c.Line))
	feature, _, _ := strings.Cut(strings.TrimPrefix(fault.Cause, "unsupported feature: "), " (")
	return feature
}
