package rewrite_test

import (
	"context"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/sched"
)

// The programs take the number of inputs to run.
const trained, unseen = "3", "24"

// forced splices wherever that is legal.
const forced = "random+inline=1000+promote+inline-by=chance"

var layouts = []string{
	"random", forced, "exttsp+split+funcs=cdsort+heat=entry",
	"exttsp+inline=1000+promote+inline-by=chance+dup=20+split+align=32+entries=64", "locality", optimize.Searched,
}

// actAsCommand is the variable that makes the test binary the experiment command.
const actAsCommand = "TRACESCHED_ACT_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(actAsCommand) != "" {
		tracesched.Main(sched.Builtin()...)
	}
	m.Run()
}

// need skips the test without a tool, but fails it in CI, where a skip would go unseen.
func need(t testing.TB, tools ...string) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on x86-64")
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", tool)
			t.Skipf("%s is missing", tool)
		}
	}
}

// A folder has copies of the test programs' sources. Rewritten files go to its folder new.
type folder struct {
	*testing.T
	path string
}

func newFolder(t *testing.T) folder {
	t.Parallel()
	need(t, "valgrind", "gcc")
	f := folder{t, t.TempDir()}
	require.NoError(t, os.CopyFS(f.path, os.DirFS("testdata")))
	require.NoError(t, os.Mkdir(f.file("new"), 0o777))
	return f
}

func (f folder) file(name string) string { return filepath.Join(f.path, name) }

func (f folder) read(name string) []byte {
	data, err := os.ReadFile(f.file(name))
	require.NoError(f, err)
	return data
}

// An outcome is all that a run shows.
type outcome struct{ stdout, stderr, ending string }

const success = "exit status 0"

// run runs words that spaces part, with the libraries of a folder within this one.
func (f folder) run(libraries, command string) outcome {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), 2*time.Minute)
	defer cancel()
	words, env := strings.Fields(command), append(os.Environ(), "LD_LIBRARY_PATH="+f.file(libraries)+":"+f.path)
	if words[0] == "experiment" {
		self, err := os.Executable()
		require.NoError(f, err)
		words[0], env = self, append(env, actAsCommand+"=1")
	} else if !strings.Contains(words[0], "/") {
		need(f, words[0])
	}
	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, words[0], words[1:]...)
	process.Dir, process.Env, process.Stdout, process.Stderr = f.path, env, &stdout, &stderr
	err := process.Run()
	require.NotNil(f, process.ProcessState, "%s: %v", command, err)
	return outcome{stdout.String(), stderr.String(), process.ProcessState.String()}
}

// must runs commands that semicolons part, and returns the last one's output.
func (f folder) must(commands string) (output string) {
	f.Helper()
	for command := range strings.SplitSeq(commands, ";") {
		o := f.run("", command)
		if o.ending != success {
			f.Fatalf("%s: %s\n%s", command, o.ending, o.stderr)
		}
		output = o.stdout + o.stderr
	}
	return output
}

// functions returns the addresses of those whose names match.
func (f folder) functions(file, pattern string) map[string]uint64 {
	parsed, err := elf.Open(f.file(file))
	require.NoError(f, err)
	defer parsed.Close()
	symbols, err := parsed.Symbols()
	require.NoError(f, err)
	addresses, wanted := map[string]uint64{}, regexp.MustCompile(pattern)
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && wanted.MatchString(s.Name) {
			addresses[s.Name] = s.Value
		}
	}
	return addresses
}

// moved returns the old addresses of the functions that have moved in a rewritten file.
func (f folder) moved(file string) map[uint64]bool {
	addresses := map[uint64]bool{}
	for _, addr := range f.functions(file, `\.__old$`) {
		addresses[addr] = true
	}
	return addresses
}

// A trial holds ./program against itself with one file rewritten.
type trial struct {
	file     string // the program, or its library
	mustMove string // a pattern of names
	strips   bool
}

// check tries each layout, and returns what the original prints. It keeps the forced layout's file, by that name.
func (f folder) check(trial trial) string {
	mustMove := f.functions(trial.file, trial.mustMove)
	require.NotEmpty(f, mustMove)
	if trial.strips {
		f.must("strip " + trial.file)
	}
	f.must("experiment record -o train.rec -- ./program " + trained)
	want, program := f.run("", "./program "+unseen), "./program "
	if trial.file == "program" {
		program = "new/program "
	}
	for _, layout := range layouts {
		said := f.must("experiment optimize -train=train.rec -shift=1 -sched=" + layout + " -o new/" + trial.file + " " + trial.file)
		f.requireSame(want, f.run("new", program+unseen), layout)
		moved := f.moved("new/" + trial.file)
		for name, addr := range mustMove {
			assert.True(f, moved[addr], "%s stayed:\n%s", name, said)
		}
		if layout == forced {
			require.NoError(f, os.WriteFile(f.file("forced"), f.read("new/"+trial.file), 0o666))
		}
		if f.Failed() {
			f.FailNow()
		}
	}
	assert.Empty(f, f.must("strip new/"+trial.file))
	f.requireSame(want, f.run("new", program+unseen), layouts[len(layouts)-1])
	return want.stdout
}

var frameCounts = regexp.MustCompile(`frames=\d+`)

// requireSame lets a backtrace be shorter under a layout that may inline.
func (f folder) requireSame(want, got outcome, layout string) {
	if strings.Contains(layout, "inline") || layout == optimize.Searched {
		want.stdout, got.stdout = frameCounts.ReplaceAllString(want.stdout, ""), frameCounts.ReplaceAllString(got.stdout, "")
	}
	for i, line := range strings.Split(got.stdout, "\n") {
		if lines := strings.Split(want.stdout, "\n"); i < len(lines) {
			require.Equal(f, lines[i], line, layout)
		}
	}
	require.Equal(f, want, got, layout)
}
