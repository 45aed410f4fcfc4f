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
)

func TestKindsOfProcess(t *testing.T) {
	for _, compiler := range []string{"gcc -fPIE -pie", "clang-19 -g -fno-pie -no-pie"} {
		name := strings.Fields(compiler)[0]
		t.Run(name, func(t *testing.T) {
			enter(t, name)
			compile(t, compiler+" -pthread", "kinds.c", "prog")
			// The second is loaded where the first was.
			compile(t, name+" -shared -fPIC -DSTRIDE=2", "plugin.c", "a.so")
			compile(t, name+" -shared -fPIC -DSTRIDE=7", "plugin.c", "b.so")
			succeed(t, "record -o train.rec -- ./prog cases ./a.so")
			succeed(t, "record -o ref.rec -- ./prog tail more-cases longjmp signal threads jit ./a.so ./b.so exec ./missing")
			functions := checkSource(t, "train.rec", "ref.rec")
			for _, ran := range []string{"even", "odd", "choose", "leap", "handle", "worker", "a.so:plugin", "b.so:plugin"} {
				require.Contains(t, functions, ran)
				assert.Positive(t, functions[ran].number(t, "instructions"), ran)
			}
			assert.Equal(t, "3", functions["worker"]["calls"], "one in each thread")
			assert.Equal(t, "0", functions["odd"]["jumps"], "a tail call is no jump")
			var generated int64
			for name, r := range functions {
				if strings.HasPrefix(name, "generated") {
					generated += r.number(t, "unmoved_instructions")
				}
			}
			assert.EqualValues(t, 201+301, generated, "the code before and after it was rewritten")
			ref := header(t, "ref.rec")
			var called []string
			for _, r := range ref.Ranges {
				if r.Start.Object == 0 && r.Transfer == cfg.IndirectCall {
					called = append(called, ref.Objects[r.Target.Object].Name)
				}
				if object := ref.Objects[r.Start.Object].Name; (object == "a.so" || object == "b.so") && r.Transfer == cfg.Taken {
					assert.Equal(t, r.Start.Object, r.Target.Object, "a branch of %s stays in it", object)
				}
			}
			assert.Subset(t, called, []string{"a.so", "b.so"}, "from one place, and to one address")

			_, said := succeed(t, "record -o child.rec -- ./prog tail fork")
			assert.Regexp(t, `recorded prog: .* of 2 processes`, said)
			functions = checkSource(t, "train.rec", "child.rec")
			assert.Equal(t, "1", functions["in_child"]["calls"])
			assert.Contains(t, []string{"", "0"}, functions["even"]["instructions"], "the parent ran it")
		})
	}
}

func TestExceptions(t *testing.T) {
	for name, compiler := range map[string]string{"gcc": "g++", "clang": "clang++-19 -static", "map": "clang++-19 -static " + addressMap} {
		t.Run(name, func(t *testing.T) {
			enter(t, "g++", "clang++-19", "llvm-readobj-19")
			compile(t, compiler, "throws.cc", "prog")
			succeed(t, "record -o train.rec -- ./prog")
			succeed(t, "record -o ref.rec -- ./prog throw")
			functions := checkSource(t, "train.rec", "ref.rec")
			assert.Contains(t, functions, "shapes::guarded(int)")
			calls := functions["main"].number(t, "calls")
			if cold, isSplit := functions["main.cold"]; isSplit {
				calls += cold.number(t, "calls")
			}
			assert.GreaterOrEqual(t, calls, int64(20+5+5), "it begins and ends five catches")
		})
	}
}

func TestTheBusiestProcessIsKeptUnlessOneIsNamed(t *testing.T) {
	enter(t)
	compile(t, "gcc -static -DSTATIC -pthread", "kinds.c", "first")
	require.NoError(t, os.Link("first", "second"))
	const command = " -o out.rec -- ./first exec ./second fork"
	_, said := succeed(t, "record"+command)
	assert.Regexp(t, `recorded second: .* 9\d\.\d% of the work of 3 processes`, said)
	_, said = succeed(t, "record -exe=first"+command)
	assert.Contains(t, said, "recorded first: ")
	assert.Equal(t, "./first", header(t, "out.rec").Program)

	status, _, said := run(t, "", strings.Fields("record -exe=third"+command)...)
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "there were first, second")
	assert.Equal(t, "./first", header(t, "out.rec").Program, "a failure leaves the old file")

	status, _, _ = run(t, "", strings.Fields("record -o abort.rec -- ./first abort")...)
	assert.Equal(t, 128+6, status)
	checkSource(t, "out.rec", "abort.rec")
}

func TestStreamsAndStatusPassThrough(t *testing.T) {
	enter(t)
	status, stdout, stderr := run(t, "in\n", "record", "-o", "sh.rec", "--", "sh", "-c", `read word; echo "$word $0"; echo err >&2; exit 7`, "-o")
	assert.Equal(t, 7, status)
	assert.Equal(t, "in -o\n", stdout)
	assert.Regexp(t, `^err\nexperiment: recorded [^\n]*\n$`, stderr)
	assert.FileExists(t, "sh.rec")
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	enter(t)
	valgrind, _ := exec.LookPath("valgrind")
	refused := func(command, want string) {
		t.Helper()
		status, _, said := run(t, "", "record", "-o", "out.rec", "--", command)
		assert.Equal(t, 1, status)
		assert.Contains(t, said, want)
		assert.NoFileExists(t, "out.rec")
	}
	refused("./absent", "./absent: ")
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	refused("/bin/sh", "apt-get install valgrind")
	require.NoError(t, os.Symlink(valgrind, filepath.Join(bin, "valgrind")))
	refused("/bin/sh", "apt-get install gcc")
}

func TestAJumpToTheStartOfALaterPieceIsNoTailCall(t *testing.T) {
	enter(t)
	compile(t, "gcc -static -nostdlib", "pieces.s", "prog")
	succeed(t, "record -o ref.rec -- ./prog")
	rows := compare(t, "-sched=source -baseline=source ref.rec")
	require.Len(t, rows, 1)
	assert.Equal(t, "99", rows[0]["indirect"])
}
