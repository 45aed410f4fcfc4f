package record_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cachegrind runs in the recorder's environment, whose size changes what the C library executes.
func cachegrind(t *testing.T, geometry, command string) (instructions, misses string) {
	t.Helper()
	tools, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "tracesched", "valgrind-*"))
	require.Len(t, tools, 1)
	valgrind := exec.Command("valgrind", strings.Fields(fmt.Sprintf(
		"--tool=cachegrind --cache-sim=yes --vex-guest-chase=no --vgdb=no --cachegrind-out-file=counts --I1=%s --D1=32768,8,64 --LL=1048576,16,64 %s",
		strings.ReplaceAll(geometry, ":", ","), command))...)
	valgrind.Env = append(os.Environ(), "VALGRIND_LIB="+tools[0])
	report, err := valgrind.CombinedOutput()
	require.NoError(t, err, "%s", report)
	match := regexp.MustCompile(`(?s)I\s+refs:\s+(\d+).*I1\s+misses:\s+(\d+)`).FindStringSubmatch(strings.ReplaceAll(string(report), ",", ""))
	require.NotNil(t, match, "%s", report)
	return match[1], match[2]
}

func TestSourceEqualsCachegrind(t *testing.T) {
	for name, compiler := range map[string]string{"gcc": "gcc", "clang": "clang-19", "map": "clang-19 " + addressMap} {
		t.Run(name, func(t *testing.T) {
			enter(t, "clang-19", "llvm-readobj-19")
			compile(t, compiler+" -static -DSTATIC -pthread", "kinds.c", "prog")
			const command = "./prog tail more-cases print longjmp signal jit"
			succeed(t, "record -o train.rec -- ./prog cases")
			succeed(t, "record -o ref.rec -- "+command)
			for _, geometry := range []string{"32768:8:64", "4096:2:32", "1024:1:64"} {
				instructions, misses := cachegrind(t, geometry, command)
				for _, r := range compare(t, "-sched=source -baseline=source -train-on=train,ref -train=train.rec ref.rec -icache="+geometry) {
					assert.Equal(t, instructions, r["instructions"], "trained on %s", r["train"])
					assert.Equal(t, misses, r["icache_misses"], "%s, trained on %s", geometry, r["train"])
				}
			}
			checkSource(t, "train.rec", "ref.rec")
			mapped := 0
			for _, f := range header(t, "ref.rec").Objects[0].Funcs {
				mapped += len(f.Blocks)
			}
			assert.Equal(t, name == "map", mapped > 0)
		})
	}
}

// The program has no C library, since cachegrind takes each round of a rep instruction for a branch.
func TestPredictorEqualsCachegrind(t *testing.T) {
	enter(t, "clang-19")
	compile(t, "clang-19 -static -nostdlib", "branches.c", "prog")
	succeed(t, "record -o ref.rec -- ./prog")
	report, err := exec.Command("valgrind", "--tool=cachegrind", "--branch-sim=yes", "--vex-guest-chase=no", "--vgdb=no", "--cachegrind-out-file=counts", "./prog").CombinedOutput()
	require.NoError(t, err, "%s", report)
	want := regexp.MustCompile(`Mispredicts:\s+\d+\s+\(\s*(\d{3,}) cond \+\s+(\d{3,}) ind`).FindStringSubmatch(strings.ReplaceAll(string(report), ",", ""))
	require.NotNil(t, want, "%s", report)
	rows := compare(t, "-sched=source -baseline=source -cpu=cachegrind ref.rec")
	require.Len(t, rows, 1)
	assert.Equal(t, want[1:], []string{rows[0]["cond_misses"], rows[0]["indirect_misses"]})
}
