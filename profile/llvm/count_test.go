package llvm

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/profile"
)

// In this run of handmade("f", "g"), f goes 7 times by block 2 and 3 times by
// block 1, whose first instruction calls puts through a stub of 2 instructions.
const sampleRun = `# callgrind format
cmd: ./prog -x
positions: instr line
events: Ir

ob=(1) /lib/libc.so
fn=(1) puts
0x100 5 999

ob=(2) /somewhere/prog
fn=(2) f
0x100 0 10
+14 * 10
jcnd=7/10 +18 *
* *
+2 * 3
cob=(1)
cfn=(1)
calls=3 0x100 5
* * 999
* * 6
+14 * 3
jump=3 0x130 0
* *
+2 * 7
+16 * 4

fn=(3) f'2
* * 6
cob=(1)
cfn=(4) exit'2
calls=1 0x900 1
* * 50

totals: 1048
`

func TestCountByHand(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(sampleRun, "\n", "\r\n"))
	require.NoError(t, err)
	for _, text := range []string{sampleRun, utf16} {
		p, counts := mustCount(t, handmade("f", "g"), text)
		assert.Equal(t, []cfg.Edge{{From: 0, To: 1}, {From: 0, To: 2}, {From: 1, To: 3}, {From: 2, To: 3}}, p.Funcs[0].Edges)
		assert.Equal(t, &cfg.Counts{
			Blocks: []int64{10, 3, 7, 10}, Edges: []int64{3, 7, 3, 7}, Unwinds: []int64{},
			Calls: []cfg.Call{{Block: 1, Callee: "puts", Count: 3}, {Block: 3, Callee: "exit", Count: 1}},
		}, counts[0])
		assert.Equal(t, cfg.NewCounts(p.Funcs[1]), counts[1])
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{sampleRun, "", "not callgrind's output"},
		{sampleRun, "\x7fELF", "counts:1: this is not callgrind's output"},
		{"instr line", "line", "counts:3: the file has no instruction addresses"},
		{"events: Ir", "events: Dr", "do not include Ir"},
		{"totals: 1048", "", "cut short"},
		{"cfn=(1)", "cfn=(9)", "counts:18: the name (9) has not been defined"},
		{"+16 * 4", "+16 * 9223372036854775807", "limit"},
		{"+16 * 4", "+1z * 4", `"+1z" is not an address`},
		{"jump=3 0x130 0\n* *", "jump=3 0x130 0\nfn=(2)", "want the position"},
		{"prog", "other", `its command was "./other -x"`},
		{"0x130 0", "0x124 0", "0x11e jumped to 0x124, where no successor"},
		{"jump=3", "jump=11", "ran 10 times, but 11 jumps"},
		{"jcnd=7", "jcnd=6", "ran 7 times, but only 6 jumps"},
		{"0x100 0 10", "0x100 0 9", "left more often than it was entered"},
		{"0x100 0 10\n+14", "0x101 0 10\n+13", "0x101 ran, but not the start of its block"},
		{"0x100 0 10", "0x900 0 10", "no block of the map ran"},
	} {
		text := strings.ReplaceAll(sampleRun, c.old, c.new)
		b := handmade("f")
		if c.old == "prog" {
			text = strings.Replace(text, "/somewhere/other", "/somewhere/third", 1)
		}
		_, err := count(b, text)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestRealRunsMustFit(t *testing.T) {
	t.Parallel()
	path := build(t, "19", "shapes.c", allFlags)
	run := callgrind(t, path)
	_, want := mustCount(t, mustOpen(t, path), run)

	_, err := count(mustOpen(t, build(t, "19", "shapes.c", allFlags+" -Os")), run)
	assert.ErrorContains(t, err, "not from a whole run of this build")
	_, err = count(mustOpen(t, path), callgrind(t, path, "--collect-jumps=no"))
	assert.ErrorContains(t, err, "has no jumps")

	renamed := filepath.Join(t.TempDir(), "renamed")
	require.NoError(t, os.Rename(path, renamed))
	_, got := mustCount(t, mustOpen(t, renamed), run)
	assert.Equal(t, want, got)
}

func FuzzCount(f *testing.F) {
	f.Add(sampleRun, true)
	f.Add(sampleRun, false)
	f.Fuzz(func(t *testing.T, text string, hasSuccessors bool) {
		b := handmade("f", "g")
		b.funcs[0].HasSuccessors = hasSuccessors
		if c, err := count(b, text); err == nil {
			r, w := io.Pipe()
			defer r.Close()
			go func() { w.CloseWithError(profile.Write(w, c.Program, c.Profile)) }()
			_, _, err := profile.Read("saved", r)
			require.NoError(t, err)
		}
	})
}
