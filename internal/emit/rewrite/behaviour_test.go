package rewrite_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/testgen/cxxgen"
)

// markedToMove matches no .cold part, since training may not run it.
const markedToMove = `^(_ZL\d+)?moved_\w+$`

func TestCompiledCodeBehavesAsBefore(t *testing.T) {
	t.Parallel()
	const fixed, lld = " -fno-pie -no-pie", " -fuse-ld=lld"
	for name, c := range map[string]struct {
		compiler string
		strips   bool
	}{
		"gcc":                   {"g++ -O2", true},
		"gcc fixed":             {"g++ -O2" + fixed, true},
		"gcc fixed relocations": {"g++ -O2 -Wl,--emit-relocs -fcf-protection -Wl,-z,ibtplt" + fixed, false},
		"gcc packed":            {"g++ -O3 -Wl,-z,pack-relative-relocs,-z,now -fcf-protection -fno-plt", false},
		"gcc static":            {"g++ -O2 -static" + fixed, true},
		"gcc static-pie":        {"g++ -Os -static-pie", false},
		"gcc shared":            {"g++ -O2 -shared -fPIC -fno-semantic-interposition", true},
		"clang-19":              {"clang++-19 -O2 -fcf-protection -Wl,--emit-relocs" + lld, false},
		"clang-19 fixed":        {"clang++-19 -O1" + fixed, false},
		"clang-22 relocations":  {"clang++-22 -O2 -Wl,--emit-relocs" + fixed + lld, false},
		"clang-22 shared":       {"clang++-22 -O2 -shared -fPIC -Wl,-z,pack-relative-relocs,-Bsymbolic-functions" + lld, true},
	} {
		t.Run(name, func(t *testing.T) {
			f, file := newFolder(t), "program"
			compile := c.compiler + " -std=gnu++14 -w cases.cc -pthread "
			switch {
			case strings.Contains(name, "static"):
				f.must("gcc -O2 -c peer.c;" + compile + "-DSTATIC peer.o -o program")
			case strings.Contains(name, "shared"):
				file = "libcases.so"
				f.must(compile + "-o libcases.so; gcc -O2 peer.c -L. -lcases -o program")
			default:
				f.must("gcc -O2 -shared -fPIC peer.c -o libpeer.so;" + compile + "-rdynamic -L. -lpeer -o program")
			}
			printed := f.check(trial{file, markedToMove, c.strips})
			assert.Contains(t, printed, "stepped=1 lost=0")
			assert.Regexp(t, `frames=2\d 1,`, printed)
			assert.Contains(t, printed, "equal=11111111111") // the last, of an IFUNC, depends on the linker
			assert.True(t, strings.HasSuffix(printed, "terminated\n"), printed)
			assert.Greater(t, bytes.Count(f.read("forced"), []byte(storeReturn)), bytes.Count(f.read(file), []byte(storeReturn)), "no late call")
		})
	}
}

func TestOddCodeBehavesAsBefore(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		build  string
		strips bool
	}{
		"assembly":             {"gcc odd.c odd.S", true},
		"assembly fixed":       {"gcc -fno-pie -no-pie odd.c odd.S", true},
		"assembly relocations": {"gcc -fno-pie -no-pie -Wl,--emit-relocs,--defsym=number=ABSOLUTE(moved_numbered) -DNUMBER odd.c odd.S", false},
		"large code model":     {"gcc -mcmodel=large calls.c", false},
		"retpolines":           {"gcc -mindirect-branch=thunk -mfunction-return=thunk calls.c", true},
		"type hashes":          {"clang-19 -fsanitize=kcfi calls.c", false},
		"type hashes stripped": {"clang-22 -fsanitize=function -fsanitize-trap=all calls.c", true},
		"checked jump tables":  {"clang-22 -fsanitize=cfi-icall -fno-sanitize-ignorelist -flto -fvisibility=hidden -fuse-ld=lld calls.c", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.must(c.build + " -O2 -o program")
			mustMove := markedToMove
			if strings.Contains(c.build, "cfi-icall") { // the plain names are those of the table's entries
				mustMove = `^moved_\w+\.cfi$`
			}
			printed := f.check(trial{"program", mustMove, c.strips})
			assert.Greater(t, strings.Count(printed, "\n"), 10)
		})
	}
}

// Each block has a section, so a function's landing pads are in a fragment of their own.
func TestCodeThatClangHasSplit(t *testing.T) {
	f := newFolder(t)
	source := cxxgen.Program(0, 12)
	for seed := uint64(1); strings.Contains(source, "- (char *)&&"); seed++ { // no assembler subtracts labels across sections
		source = cxxgen.Program(seed, 12)
	}
	require.NoError(t, os.WriteFile(f.file("random.cc"), []byte(source), 0o666))
	f.must("clang++-19 -O2 -fbasic-block-sections=all -fuse-ld=lld random.cc -o program")
	f.check(trial{"program", `^_ZL4rarej$`, true})
}

func TestRustPanics(t *testing.T) {
	f := newFolder(t)
	f.must("rustc -O panics.rs -o program")
	assert.Contains(t, f.check(trial{"program", markedToMove, true}), "cannot unwind")
}

// SEEDS asks for more programs.
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	compilers := []string{"g++ -O2", "clang++-22 -O2 -fno-pie -no-pie", "g++ -O2 -fno-pie -no-pie -Wl,--emit-relocs", "clang++-19 -O1 -fuse-ld=lld", "g++ -Os -fcf-protection"}
	seeds := len(compilers)
	fmt.Sscan(os.Getenv("SEEDS"), &seeds)
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			const funcs = 24
			f, compiler := newFolder(t), compilers[seed%len(compilers)]
			require.NoError(t, os.WriteFile(f.file("random.cc"), []byte(cxxgen.Program(uint64(seed), funcs)), 0o666))
			f.must(compiler + " -w random.cc -o program")
			generated := f.functions("program", `^f\d+$`)
			f.check(trial{"program", `^main$`, seed%2 == 1 && !strings.Contains(compiler, "relocs")})
			f.must("experiment optimize -train=train.rec -o again program")
			moved, count := f.moved("again"), 0
			for _, addr := range generated {
				if moved[addr] {
					count++
				}
			}
			assert.GreaterOrEqual(t, count, funcs/2)
		})
	}
}
