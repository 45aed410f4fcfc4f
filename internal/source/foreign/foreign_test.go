package foreign_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/source/foreign"
)

func realStacks(t testing.TB) string {
	text, err := os.ReadFile("testdata/noprobe.mmap.perfscript")
	require.NoError(t, err)
	return string(text)
}

func TestRealBranchStacksGiveTheRunsThatLLVMFinds(t *testing.T) {
	p, err := foreign.ReadPerfScript("p", strings.NewReader(realStacks(t)))
	require.NoError(t, err)
	runs := map[[2]uint64]int64{}
	for run, count := range p.Runs {
		assert.Equal(t, "/home/noprobe.perfbin", run.First.In)
		runs[[2]uint64{run.First.Offset, run.Last.Offset}] += count
	}
	// llvm-profgen's own test expects these.
	assert.Equal(t, map[[2]uint64]int64{
		{0x5b0, 0x5c8}: 7, {0x5b0, 0x5d7}: 13, {0x5dc, 0x5e9}: 6, {0x5e5, 0x5e9}: 12, {0x5ff, 0x62f}: 19, {0x634, 0x637}: 18, {0x645, 0x645}: 18,
	}, runs)
	assert.Empty(t, p.Samples)
}

const processes = `# a header
    0 PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0xe00000) @ 0xffffffff81000000]: x [kernel.kallsyms]_text
    7 PERF_RECORD_MMAP2 7/7: [0x55000(0x2000) @ 0x1000 fe:00 12 0]: r-xp /bin/my shell
    7 PERF_RECORD_MMAP2 7/7: [0x55000(0x2000) @ 0 00:00 0 0]: rw-p //anon
    7            55010
    7 PERF_RECORD_FORK(8:8):(7:7)
    8 cpu-clock:u: 55010
    8 PERF_RECORD_COMM exec: ls:8/8
    8 PERF_RECORD_MMAP2 8/8: [0x55000(0x1000) @ 0x4000 <c0ffee>]: r-xp /bin/ls (deleted)
  8/9            55010
    7            56000
    7 ffffffff81000010
`

func TestSamplesFollowTheirProcess(t *testing.T) {
	for _, text := range []string{processes, "\ufeff" + strings.ReplaceAll(processes, "\n", "\r\n"), strings.TrimSpace(processes)} {
		p, err := foreign.ReadPerfScript("p", strings.NewReader(text))
		require.NoError(t, err)
		assert.Equal(t, map[foreign.Place]int64{{"/bin/my shell", 0x1010}: 2, {"/bin/ls", 0x4010}: 1, {"/bin/my shell", 0x2000}: 1, {}: 1}, p.Samples)
		assert.Equal(t, map[string]string{"/bin/my shell": "", "/bin/ls": "c0ffee"}, p.Files)
	}
}

func TestARunGoesOnThroughABranchThatIsNotTaken(t *testing.T) {
	p, err := foreign.ReadPerfScript("p", strings.NewReader("PERF_RECORD_MMAP2 7/7: [0x1000(0x1000) @ 0 fe:00 12 0]: r-xp a\n"+
		"7 1090 0x1050/0x1090/P/-/-/2/COND/- 0x1040/0x1042/PN/-/-/1/COND/- 0x1010/0x1030/M/-/-/5/CALL/-\n"))
	require.NoError(t, err)
	assert.Equal(t, map[foreign.Run]int64{{foreign.Place{"a", 0x30}, foreign.Place{"a", 0x50}, foreign.Place{"a", 0x90}}: 1}, p.Runs)
}

const edges = `0 [unknown] 0 1 main 0 0 1
1 a\ b\\/1 1d 1 main 2f 0 10
`

func TestBoltsProfilesAreWrittenAsTheyAreRead(t *testing.T) {
	p, err := foreign.ReadBolt("p", strings.NewReader("boltedcollection\n"+edges+"4 main 3 3 [unknown] 7f00 2\n"))
	require.NoError(t, err)
	assert.Equal(t, int64(10), p.Edges[foreign.Edge{From: foreign.Place{In: `a b\/1`, Offset: 0x1d}, To: foreign.Place{In: "main", Offset: 0x2f}}])
	var again strings.Builder
	require.NoError(t, p.WriteBolt(&again))
	assert.Equal(t, edges, again.String())

	p, err = foreign.ReadBolt("p", strings.NewReader("no_lbr cycles:u:\n1 main 18 7\n1 main 18 2"))
	require.NoError(t, err)
	assert.Equal(t, map[foreign.Place]int64{{In: "main", Offset: 0x18}: 9}, p.Samples)
}

func TestBadProfilesAreRefused(t *testing.T) {
	const mapped = "7 PERF_RECORD_MMAP2 7/7: [0x55000(0x2000) @ 0 fe:00 12 0]: r-xp a\n"
	for text, want := range map[string]string{
		"":                                   "p: the profile is empty",
		mapped + "7 55010\n7 550":            "p:3: the profile is cut short",
		realStacks(t)[:1500]:                 "p:3: the profile is cut short",
		mapped + "7\n\t55010\n":              "p:3: want the output of perf script -G",
		mapped + "sh 7 1.5: 55010 f (a)\n":   "p:2: want the output of",
		mapped + "7 page-faults:u: 55010\n":  "samples of page-faults:u do not tell",
		mapped + "9 55010\n":                 "1 of its addresses are in no mapping",
		"7 PERF_RECORD_MMAP2 7/7: [0x5500\n": "p:1: cannot read the mapping",
		processes + "55010\n":                "p:13: there are several processes",
		strings.Repeat("7", 1<<21):           "p:1: the line is longer",
	} {
		_, err := foreign.ReadPerfScript("p", strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
	for text, want := range map[string]string{
		edges + "1 main 2f 1 ma":                  "p:3: the profile is cut short",
		"1 main 18 7\n":                           "p:1: want KIND SYMBOL OFFSET KIND",
		"1 main zz 1 main 0 0 1\n":                "p:1: want an offset",
		"9 main 0 1 main 0 0 1\n":                 "p:1: want the kind",
		"1 main 0 1 main 0 0 -1\n":                "p:1: want a count",
		edges + "1 f 0 1 f 0 0 281474976710656\n": "p:3: want a count, with a sum",
	} {
		_, err := foreign.ReadBolt("p", strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{realStacks(f), processes, edges, "no_lbr\n1 f 0 1\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := foreign.ReadPerfScript("p", strings.NewReader(text)); err != nil {
			require.Regexp(t, "^p:", err.Error())
		}
		p, err := foreign.ReadBolt("p", strings.NewReader(text))
		if err != nil {
			require.Regexp(t, "^p:", err.Error())
			return
		}
		for _, count := range p.Edges {
			require.GreaterOrEqual(t, count, int64(0))
		}
	})
}
