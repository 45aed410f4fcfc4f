package record_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/profile/stale"
)

func shell(t *testing.T, command string) string {
	t.Helper()
	output, err := exec.Command("sh", "-c", command).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// machine builds and records that program, as NAME and NAME.rec.
func machine(t *testing.T, compiler, name string) {
	compile(t, compiler, "machine.c", name)
	succeed(t, fmt.Sprintf("record -o %s.rec -- ./%[1]s 30000", name))
}

// gainKept returns the share of the exact profile's fall in taken transfers that another training keeps.
func gainKept(t *testing.T, training, ref string) float64 {
	const study = "-objects=main -baseline=source -sched=hot "
	exact, other := compare(t, study+ref), compare(t, study+training+" "+ref)
	base := exact[0].number(t, "taken")
	require.Equal(t, base, other[0].number(t, "taken"))
	require.Less(t, exact[1].number(t, "taken"), base*9/10)
	return float64(base-other[1].number(t, "taken")) / float64(base-exact[1].number(t, "taken"))
}

func refused(t *testing.T, args, want string) {
	t.Helper()
	status, _, stderr := run(t, "", strings.Fields(args)...)
	assert.NotZero(t, status, args)
	assert.Contains(t, stderr, want, args)
}

func checkRewritten(t *testing.T, training, program string) {
	_, said := succeed(t, "optimize -o fast "+training+" "+program)
	assert.Contains(t, said, "nothing is predicted")
	assert.Equal(t, shell(t, "./"+program+" 77777"), shell(t, "./fast 77777"))
	succeed(t, "record -o fast.rec -- ./fast 30000")
	const count = "-baseline=source -sched=source "
	assert.Less(t, compare(t, count+"fast.rec")[0].number(t, "taken"), compare(t, count+program+".rec")[0].number(t, "taken"), training)
}

// graphOf returns a function's line of a .jsonl file.
func graphOf(t *testing.T, graphs, name string) string {
	_, rest, found := strings.Cut(graphs, `{"name":"`+name+`"`)
	require.True(t, found, name)
	return strings.SplitN(rest, "\n", 2)[0]
}

func TestCountsComeBackWholeFromAnFdata(t *testing.T) {
	enter(t)
	machine(t, "gcc", "prog")
	succeed(t, "profile -o p.fdata prog.rec")
	exact, _ := succeed(t, "profile -objects=main prog.rec")
	again, _ := succeed(t, "profile -profile=p.fdata prog")
	for _, name := range []string{"update", "scramble", "step", "leaf", "leaving", "leaving.cold"} {
		assert.Equal(t, graphOf(t, exact, name), graphOf(t, again, name), name)
	}
	checkRewritten(t, "-profile=p.fdata", "prog")

	compile(t, "gcc -DNEWER", "machine.c", "newer")
	refused(t, "-profile=p.fdata newer", "p.fdata is a profile of another program, or of another build of newer")
	require.NoError(t, os.Rename("prog", "moved"))
	refused(t, "-profile=p.fdata prog.rec", "name that file with -binary")
	assert.InDelta(t, 1, gainKept(t, "-profile=p.fdata -binary=newer,moved", "prog.rec"), 0.001)
	refused(t, "p.fdata", "give it as -profile")
}

func TestBoltAndWeTakeEachOthersProfiles(t *testing.T) {
	enter(t, "llvm-bolt-22")
	machine(t, "gcc -fno-pie -no-pie -Wl,--emit-relocs", "prog")
	succeed(t, "profile -format=fdata -o ours.fdata prog.rec")
	shell(t, "llvm-bolt-22 prog -instrument --instrumentation-file=$PWD/theirs.fdata -o counting && ./counting 30000")
	var taken []int64
	for _, whose := range []string{"ours", "theirs"} {
		assert.NotContains(t, shell(t, fmt.Sprintf("llvm-bolt-22 prog -data=%s.fdata -reorder-blocks=ext-tsp -o %[1]s", whose)), "stale")
		succeed(t, fmt.Sprintf("record -o %s.rec -- ./%[1]s 30000", whose))
		taken = append(taken, compare(t, "-baseline=source -sched=source "+whose+".rec")[0].number(t, "taken"))
	}
	assert.InEpsilon(t, taken[1], taken[0], 0.01)
	assert.InDelta(t, 1, gainKept(t, "-profile=theirs.fdata", "prog.rec"), 0.01)
}

// sample writes what perf would have printed for a recording of prog: plain samples, with stacks of 16 branches of the given kinds.
func sample(t *testing.T, path string, isStacked func(cfg.Transfer) bool) {
	r, text := header(t, "prog.rec"), ""
	for _, o := range r.Objects {
		data, err := os.ReadFile(o.Path)
		require.NoError(t, err)
		file, err := binary.Read(o.Path, strings.NewReader(string(data)))
		require.NoError(t, err)
		for offset := uint64(0); ; offset += 4096 {
			if at, isCode := file.OffsetOf(offset); isCode {
				text += fmt.Sprintf("7 PERF_RECORD_MMAP2 7/7: [%#x(%#x) @ %#x fe:00 1 0]: r-xp %s\n", o.Addr+at, len(file.Text), offset, o.Path)
				break
			}
		}
	}
	address := func(a recording.Address) int { return r.Objects[a.Object].Addr + a.Offset }
	stream, err := os.Open("prog.rec")
	require.NoError(t, err)
	defer stream.Close()
	var lines, stack []string
	random := rand.New(rand.NewPCG(1, 1))
	require.NoError(t, r.Replay(t.Context(), "prog.rec", stream, func(ranges []uint32) {
		for _, i := range ranges {
			ran := &r.Ranges[i]
			if isStacked(ran.Transfer) && ran.Target.Object != cfg.None {
				stack = slices.Insert(stack[:min(len(stack), 15)], 0, fmt.Sprintf("%#x/%#x/P/-/-/0", address(ran.End())-int(ran.Last), address(ran.Target)))
			}
			if nth := random.IntN(300); nth < ran.Instructions {
				o, at := &r.Objects[ran.Start.Object], ran.Start
				for f := &o.Funcs[o.FuncAt(at.Offset)]; nth > 0 && at.Offset < f.End(); nth-- {
					in, _ := binary.SetNamed("").Decode(f.Code[at.Offset-f.Offset:])
					at.Offset += in.Size
				}
				lines = append(lines, fmt.Sprintf("7 cycles:u: %x %s", address(at), strings.Join(stack, " ")))
			}
		}
	}))
	require.NoError(t, os.WriteFile(path, []byte(text+strings.Join(lines, "\n")+"\n"), 0o644))
}

func TestSamplesTrainAStrippedProgram(t *testing.T) {
	enter(t)
	machine(t, "gcc -s", "prog")
	sample(t, "stacks.txt", func(kind cfg.Transfer) bool { return kind > cfg.NotTaken })
	sample(t, "plain.txt", func(cfg.Transfer) bool { return false })
	sample(t, "calls.txt", cfg.Transfer.IsCall)
	refused(t, "-profile=calls.txt prog", "calls.txt: its stacks have no conditional branch")
	assert.Greater(t, gainKept(t, "-profile=stacks.txt", "prog.rec"), 0.98)
	assert.Greater(t, gainKept(t, "-profile=plain.txt", "prog.rec"), 0.7)
	checkRewritten(t, "-profile=stacks.txt", "prog")
	checkRewritten(t, "-profile=plain.txt", "prog")
	refused(t, "-profile=plain.txt,stacks.txt prog", "samples of time cannot be added to counts")

	require.NoError(t, os.Mkdir("newer", 0o777))
	compile(t, "gcc -s -DNEWER", "machine.c", "newer/prog")
	for _, profile := range []string{"plain.txt", "stacks.txt"} {
		refused(t, "optimize -o fast -profile="+profile+" newer/prog", profile+" is a profile of another program, or of another build of prog")
	}
	refused(t, "-profile=plain.txt /bin/sh", "plain.txt: it is a profile of another program")

	shell(t, `{ cat plain.txt; sed 's/^7 /8 /; s|7/7|8/8|; s|/prog$|/newer/prog|' plain.txt; } >namesake.txt`)
	alone, _ := succeed(t, "profile -profile=plain.txt prog")
	beside, _ := succeed(t, "profile -profile=namesake.txt prog")
	assert.Equal(t, alone, beside)
}

func TestASampleOfItsEntryShowsThatAFunctionRan(t *testing.T) {
	enter(t)
	compile(t, "gcc", "machine.c", "prog")
	require.NoError(t, os.WriteFile("p.fdata", []byte("no_lbr\n1 scramble/1 0 1000\n"), 0o644))
	graphs, _ := succeed(t, "profile -profile=p.fdata prog")
	assert.Regexp(t, `^,"blocks":\[{"size":\d+,"count":1\b`, graphOf(t, graphs, "scramble"))
}

func TestPerfsOwnFileIsRead(t *testing.T) {
	enter(t, "perf")
	machine(t, "gcc -Wl,--build-id", "prog")
	if exec.Command("perf", strings.Fields("record -N -g -e cpu-clock:u -F 5000 -o perf.data -- ./prog 30000000")...).Run() != nil {
		t.Skip("this kernel does not let perf sample")
	}
	graphs, _ := succeed(t, "profile -profile=perf.data prog")
	assert.Regexp(t, `"name":"update","blocks":\[{"size":\d+,"count":[1-9]`, graphs)
	assert.Regexp(t, `"name":"never","blocks":\[{"size":\d+,"count":0`, graphs)
	shell(t, "head -c 9000 perf.data >cut.data")
	refused(t, "-profile=cut.data prog", "cut.data: the profile is cut short")
	compile(t, "gcc -DNEWER -Wl,--build-id", "machine.c", "prog")
	refused(t, "-profile=perf.data prog", "another build of prog: that has the build id")
}

func TestAnOlderBuildTrainsANewerOne(t *testing.T) {
	enter(t)
	for _, flags := range []string{"-s", "-fno-pie -no-pie"} {
		machine(t, "gcc "+flags, "old")
		machine(t, "gcc -DNEWER "+flags, "new")
		refused(t, "-train=old.rec new.rec", "-stale")
		refused(t, "optimize -o fast -train=old.rec new", "-stale")
		assert.Greater(t, gainKept(t, "-stale -train=old.rec", "new.rec"), 0.7, flags)
		assert.Equal(t, 1.0, gainKept(t, "-stale -train=new.rec", "new.rec"))
		checkRewritten(t, "-stale -train=old.rec", "new")
	}
	report, _ := succeed(t, "-stale -train=old.rec -sched=hot new")
	assert.Regexp(t, `old.rec \(stale, with \d+\.\d% of its\s+instructions\s+matched\)`, report)
	succeed(t, "record -o other.rec -- gcc --version")
	refused(t, "-stale -train=other.rec new.rec", "other.rec is a recording of another program")

	blind := infer.Inference{Name: "blind", Complete: func(g *cfg.Graph, _ *infer.Observed) (*cfg.Counts, error) { return cfg.NewCounts(g), nil }}
	broken := stale.Matcher{Name: "broken", Match: func(_, _ []stale.Func) ([]stale.Match, error) { return []stale.Match{{Old: -1}}, nil }}
	study := tracesched.Study{
		Files: []string{"new.rec"}, Train: []string{"old.rec"}, Stale: true, Compare: "hot", Baseline: "hot",
		Inferences: []infer.Inference{blind}, Matchers: []stale.Matcher{broken}, Settings: map[string][]string{"infer": {"flow", "blind"}},
	}
	results, err := tracesched.Run(t.Context(), study)
	require.NoError(t, err)
	var table strings.Builder
	require.NoError(t, results.Write(&table, tracesched.Report{Format: "csv"}))
	rows := parseRows(t, table.String())
	assert.Less(t, rows[0].number(t, "taken"), rows[1].number(t, "taken"))
	study.Settings = map[string][]string{"match": {"broken"}}
	_, err = tracesched.Run(t.Context(), study)
	assert.ErrorContains(t, err, "matcher broken: the old function -1")
}

func TestAConditionalTailCallKeepsItsCountInANewerBuild(t *testing.T) {
	enter(t)
	compile(t, "gcc -DCALLS=8000", "tail_call.c", "old")
	compile(t, "gcc -DCALLS=8001", "tail_call.c", "new")
	succeed(t, "record -o old.rec -- ./old")
	graphs, _ := succeed(t, "profile -stale -train=old.rec new")
	assert.Contains(t, graphOf(t, graphs, "pick"), `"calls":[[0,"often",7000]]`)
}

func TestLinkersFollowAnOrderOfFunctions(t *testing.T) {
	enter(t, "ld.lld-19", "nm")
	machine(t, "gcc -ffunction-sections", "prog")
	succeed(t, "export -sched=source+funcs=first-touch -symbol-order=order.txt -linker-script=order.ld prog.rec")
	stdout, _ := succeed(t, "export -sched=source -linker-script=other.ld prog.rec")
	assert.Empty(t, stdout)
	lld, _ := exec.LookPath("ld.lld-19")
	require.NoError(t, os.Symlink(lld, "ld.lld"))
	for _, flags := range []string{"-Wl,-T,order.ld", "-B. -fuse-ld=lld -Wl,-T,order.ld", "-B. -fuse-ld=lld -Wl,--symbol-ordering-file=order.txt"} {
		compile(t, "gcc -ffunction-sections "+flags, "machine.c", "linked")
		assert.Regexp(t, `(?s) main\n.* step\n.* update\n.* scramble\n.* never\n`, shell(t, "nm -n linked"), flags)
		assert.Equal(t, shell(t, "./prog 999"), shell(t, "./linked 999"))
	}
	refused(t, "export -sched=hot prog.rec", "export needs an ELF binary, built by clang")
	refused(t, "export -sched=hot -o blocks.txt -linker-script=order.ld prog.rec", "do not go together")
}

func TestAKeptListIsCheckedAgainstANewBuild(t *testing.T) {
	enter(t, "clang-19", "llvm-readobj-19")
	clang, source := "clang-19 "+addressMap, filepath.Join(testdata, "machine.c")
	machine(t, clang, "prog")
	succeed(t, "export -sched=exttsp+split+dup=20 -objects=main -o blocks.txt prog.rec")
	compile(t, clang+" -fbasic-block-sections=list=blocks.txt", "machine.c", "rebuilt")
	succeed(t, "export -check=blocks.txt prog")
	succeed(t, "export -check=blocks.txt rebuilt")
	shell(t, clang+" -O2 -DNEWER -o newer "+source)
	refused(t, "export -check=blocks.txt newer", "has other blocks now")
	succeed(t, "export -sched=exttsp+split -stale -train=prog.rec -o blocks.txt newer")
	succeed(t, "export -check=blocks.txt newer")
	shell(t, "sed -i /shape/d blocks.txt")
	refused(t, "export -check=blocks.txt newer", "blocks.txt:2: the list does not say")
}
