package record_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/source/recording"
)

func assertPrintsTheSame(t *testing.T, command ...string) {
	t.Helper()
	want, err := exec.Command(command[0], command[1:]...).Output()
	require.NoError(t, err)
	require.NotEmpty(t, want)
	status, got, said := run(t, "", append([]string{"record", "-o", "run.rec", "--"}, command...)...)
	require.Zero(t, status, said)
	assert.Equal(t, string(want), got)
}

func TestARecordedProgramComputesTheSame(t *testing.T) {
	enter(t, "bash")
	for _, source := range []string{"fault_resume.c", "jit_two_views.c", "reexec.c"} {
		compile(t, "gcc", source, "prog")
		assertPrintsTheSame(t, "./prog")
		checkSource(t, "run.rec", "run.rec")
	}
	_, instructions := header(t, "run.rec").Totals()
	assert.Greater(t, instructions, int64(1e6), "the loop after the exec")
	assertPrintsTheSame(t, "bash", "-c", `sh -c 'echo $0'; exec -a a-name-that-is-longer-than-the-path sh -c 'echo $0'`)
}

func TestAGoProgramRecovers(t *testing.T) {
	enter(t, "go")
	build := exec.Command("go", "build", "-o", "prog", filepath.Join(testdata, "go_nil.go"))
	build.Env = originalEnv
	messages, err := build.CombinedOutput()
	require.NoError(t, err, "%s", messages)
	assertPrintsTheSame(t, "./prog")
}

func TestCodeThatReplacesItselfWithACopyIsStillLaidOut(t *testing.T) {
	enter(t)
	compile(t, "gcc", "remapped_text.c", "prog")
	steps := func(args string) (taken []string) {
		succeed(t, "record -o run.rec -- ./prog "+args)
		for _, r := range compare(t, "-sched=exttsp -baseline=source -per-function run.rec") {
			if r["function"] == "steps" {
				taken = append(taken, r["taken"])
			}
		}
		return taken
	}
	plain := steps("plain")
	require.Len(t, plain, 2)
	require.NotEqual(t, plain[0], plain[1])
	assert.Equal(t, plain, steps(""))
}

func TestACrashIsCountedAndKnown(t *testing.T) {
	enter(t)
	compile(t, "gcc -static -nostdlib", "fault.s", "prog")
	for _, command := range [][]string{{"./prog"}, {"sh", "-c", "./prog; true"}} {
		require.NoError(t, os.RemoveAll("run.rec"))
		run(t, "", append([]string{"record", "-exe=prog", "-o", "run.rec", "--"}, command...)...)
		r := header(t, "run.rec")
		assert.Equal(t, "SIGSEGV", r.Ending.Fault())
		assert.Equal(t, []recording.Range{{Size: 8, Instructions: 4, First: 2, Last: 2, Target: recording.Address{Object: cfg.None}, Count: 1}}, r.Ranges)
	}
	status, _, said := run(t, "", "-sched=hot", "run.rec")
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "run.rec: the run was killed by SIGSEGV")
	assert.Equal(t, "4", compare(t, "-crashed -sched=source -baseline=source run.rec")[0]["instructions"])
}

func TestAFailedRunReplacesNoRecording(t *testing.T) {
	enter(t)
	succeed(t, "record -o run.rec -- true")
	status, _, said := run(t, "", "record", "-o", "run.rec", "--", "false")
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "the run ended with status 1, so run.rec stays as it is")
	assert.Equal(t, "true", header(t, "run.rec").Objects[0].Name)
	info, err := os.Stat("run.rec")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestWhatValgrindCannotRunIsNamed(t *testing.T) {
	enter(t)
	compile(t, "gcc -static -nostdlib", "unknown.s", "avx512")
	compile(t, "gcc -static -nostdlib -m32", "unknown.s", "i386")
	for command, want := range map[string]string{
		"./avx512":   "avx512, at 0x401001, and raised SIGILL",
		"./i386":     "valgrind cannot start ./i386",
		"env ./i386": "valgrind cannot start ./i386",
	} {
		require.NoError(t, os.RemoveAll("run.rec"))
		status, _, said := run(t, "", strings.Fields("record -o run.rec -- "+command)...)
		assert.NotZero(t, status)
		assert.Contains(t, said, want)
	}
}
