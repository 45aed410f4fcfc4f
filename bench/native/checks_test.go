package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Lackey lists every instruction that runs, so a jump was taken if the next one listed is not the next in the code.
func TestJumpsAgreeWithAFullTrace(t *testing.T) {
	need(t, "19")
	o := mustParse(t, "-out="+t.TempDir(), "-train="+write(t, refText), "-ref-args=unused", "testdata/words.c")
	p, err := ownProgram(o)
	require.NoError(t, err)
	r := round{program: p, options: o, tools: tools{objdump: "llvm-objdump-19"}, printed: map[string]string{}}
	// With a section for each block, many jumps go to the very next instruction.
	for _, sections := range []string{"none", "all"} {
		require.NoError(t, r.build(t.Context(), clangPGO, []string{"-no-pie", "-fbasic-block-sections=" + sections}))
		binary, trace := p.binary(clangPGO), filepath.Join(t.TempDir(), "trace")
		r.printed["train"], err = p.train.execute(t.Context(), nil,
			"valgrind", "--tool=lackey", "--trace-mem=yes", "--vex-guest-chase=no", "--log-file="+trace, binary)
		require.NoError(t, err)
		kinds := readListing(mustRun(t, "llvm-objdump-19", "-d", "--section=.text", binary)).kinds
		var want, last, next uint64
		for _, m := range regexp.MustCompile(`(?m)^I  (\w+),(\d+)$`).FindAllStringSubmatch(read(t, trace), -1) {
			address := number(t, "0x"+m[1])
			if kinds[last] != 0 && (address != next || kinds[last] != conditional) {
				want++
			}
			last, next = address, address+number(t, m[2])
		}
		got, err := r.measure(t.Context(), clangPGO, p.train)
		require.NoError(t, err)
		assert.Equal(t, want, got.taken()+got.tailCalls, sections)
		assert.NotContains(t, []uint64{got.conditional, got.direct, got.indirect}, uint64(0))
	}
}

func TestTailCallsAreKeptApart(t *testing.T) {
	code := readListing(`10 <f>:
 10: 75 1e  jne 0x30
 12: eb 0c  jmp 0x20
 14: ff e0  jmpq *%rax
 16: ff d0  callq *%rax
20 <g>:
30 <f.cold>:
 30: eb e0  jmp 0x12
`)
	assert.Equal(t, jumps{conditional: 1, direct: 2, indirect: 4, tailCalls: 8 + 16}, code.count(&recording{transfers: []transfer{
		{0x10, 0x30, 1, false}, {0x30, 0x12, 2, false}, {0x14, 0x16, 4, false},
		{0x12, 0x20, 8, false}, {0x14, 0x16, 16, true}, {0x16, 0x10, 32, false},
	}}))
}

func TestABuildThatPrintsSomethingElseFailsTheRound(t *testing.T) {
	need(t, "19")
	source := write(t, "#include <stdio.h>\nint main(int argc, char **argv) { puts(argv[0]); }\n")
	o := mustParse(t, "-out="+t.TempDir(), "-experiment=true", "-train-args=a", "-ref-args=b", "--", "-xc", source)
	require.ErrorIs(t, run(t.Context(), o, io.Discard, io.Discard), errOutputDiffers)
	assert.NoFileExists(t, filepath.Join(o.out, "counts.csv"))
}

func TestResumeKeepsOnlyWhatIsCurrent(t *testing.T) {
	target, source := filepath.Join(t.TempDir(), "target"), write(t, "one")
	made := func(resume bool, word string) (made bool) {
		r := round{options: options{resume: resume}}
		require.NoError(t, r.step(target, []string{word}, []string{source}, func() error {
			made = true
			return os.WriteFile(target, nil, 0o666)
		}))
		return made
	}
	assert.True(t, made(true, "a"))
	assert.False(t, made(true, "a"))
	assert.True(t, made(false, "a"))
	assert.True(t, made(true, "b"))
	require.NoError(t, os.WriteFile(source, []byte("two"), 0o666))
	assert.True(t, made(true, "b"))
}

func TestMeansAreGeometricAndAgainstClang(t *testing.T) {
	var rows []row
	for program, taken := range map[string]uint64{"a": 25, "b": 100} {
		rows = append(rows, row{program: program, input: "ref", layout: clangPGO, jumps: jumps{direct: 100}},
			row{program: program, input: "ref", layout: clangExtTSP, jumps: jumps{direct: taken}})
	}
	assert.Contains(t, meansTable(rows, []layout{clangPGO, clangExtTSP}), "| `clang-exttsp` |  |  |  | -50.0% |  |  |\n")
	assert.Equal(t, 1.75, quantile([]float64{4, 1, 3, 2}, 0.25))
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"-suite":                    "-out",
		"-out=o":                    "sources",
		"-out=o -train=a a.c":       "-ref",
		"-out=o -suite -train=a":    "its own inputs",
		"-out=o -suite -rounds=-1":  "-rounds",
		"-out=o -suite -icache=32K": "SIZE:WAYS:LINE",
	} {
		_, err := parseOptions(strings.Fields(args), io.Discard)
		assert.ErrorContains(t, err, want, args)
	}
}
