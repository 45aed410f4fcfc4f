// Package real_test checks the real suite's modules against their native builds.
package real_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/sched"
)

// TestMain puts this test binary on PATH as the command, so that a change to the product outdates a cached result.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"experiment": func() { tracesched.Main(sched.Builtin()...) }})
}

// builtPrograms maps each program that has both builds to its driver's ending.
func builtPrograms(t *testing.T) map[string]string {
	inputs, err := filepath.Glob("inputs/*.ref.in")
	require.NoError(t, err)
	built := map[string]string{}
	for _, input := range inputs {
		name := strings.TrimSuffix(filepath.Base(input), ".ref.in")
		if !exists(name+".wasm") || !exists(filepath.Join("native", name)) {
			continue
		}
		built[name] = ".c"
		if exists(filepath.Join("drivers", name+".cpp")) {
			built[name] = ".cpp"
		}
	}
	return built
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func output(t *testing.T, input []byte, program string, args ...string) string {
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "%s: %s", command, &stderr)
	return string(stdout)
}

func TestModulesPrintWhatNativeBuildsPrint(t *testing.T) {
	built := builtPrograms(t)
	if os.Getenv("CI") != "" {
		var languages []string
		for _, ending := range built {
			languages = append(languages, ending)
		}
		require.Subset(t, languages, []string{".c", ".cpp"}, "run bench/real/build on a C and a C++ program")
	}
	if len(built) == 0 {
		t.Skip("nothing is built: run bench/real/build")
	}
	for name := range built {
		for _, kind := range []string{"train", "other", "ref"} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				if testing.Short() && kind != "train" {
					t.Skip("a long run")
				}
				t.Parallel()
				stem := filepath.Join("inputs", name+"."+kind)
				input, err := os.ReadFile(stem + ".in")
				require.NoError(t, err)
				native := output(t, input, filepath.Join("native", name))
				require.NotEmpty(t, native)
				assert.Equal(t, native, output(t, input, "experiment", "run", name+".wasm"))
				if kind == "ref" {
					want, err := os.ReadFile(stem + ".out")
					require.NoError(t, err)
					assert.Equal(t, string(want), native)
				}
			})
		}
	}
}
