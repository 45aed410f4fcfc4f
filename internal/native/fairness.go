package native

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// The C runtime and the compiler's helpers are always prebuilt, so prebuilt code may run the larger of this share and this count.
const prebuiltPercent, prebuiltInstructions = 2, 1000

// checkFairness refuses a run in which the builds would differ by more than the executable's layout.
func (r *round) checkFairness(l *layout, in Input) error {
	run, err := source.File{Name: l.recording(in)}.Recording()
	if err != nil {
		return err
	}
	if l != r.layouts[0] {
		return cmp.Or(checkInside(run, r.ranInside[in.id()]), r.checkLibraries(run.Objects[1:]))
	}
	r.ranInside[in.id()] = instructionsInside(run)
	for _, library := range run.Objects[1:] {
		r.libraries[library.Name] = append(r.libraries[library.Name], library.Hash)
	}
	if r.Prebuilt {
		return nil
	}
	return checkCompiled(run)
}

// instructionsInside counts those of the executable's named functions, so not those of a run-time library that BOLT adds.
func instructionsInside(run *recording.Recording) (n int64) {
	exe := &run.Objects[0]
	for _, ran := range run.Ranges {
		if ran.Start.Object == 0 && exe.Funcs[exe.FuncAt(ran.Start.Offset)].Symbols != nil {
			n += ran.Count * int64(ran.Instructions)
		}
	}
	return n
}

// checkInside refuses a run whose work the recording does not place in the executable, where its jumps are counted.
func checkInside(run *recording.Recording, first int64) error {
	if inside := instructionsInside(run); inside < first/4 {
		return fmt.Errorf("it ran %d instructions in the executable, and %s %d, so its counts would be false: "+
			"it does other work, or moves its code out of the file", inside, ClangPGO, first)
	}
	return nil
}

func (r *round) checkLibraries(libraries []binary.Object) error {
	for _, library := range libraries {
		if first := r.libraries[library.Name]; first != nil && !slices.Contains(first, library.Hash) {
			return fmt.Errorf("%s differs from the one that %s ran with, and only the executable may: "+
				"link it statically, or build it before the round, so that -build leaves it alone", library.Name, ClangPGO)
		}
	}
	return nil
}

// checkCompiled finds code without an address map. BOLT moves that too, and no other build does.
func checkCompiled(run *recording.Recording) error {
	exe := &run.Objects[0]
	unmapped := make([]int64, len(exe.Funcs))
	var all, prebuilt int64
	for _, ran := range run.Ranges {
		if ran.Start.Object != 0 {
			continue
		}
		f, n := exe.FuncAt(ran.Start.Offset), ran.Count*int64(ran.Instructions)
		if all += n; !exe.Funcs[f].IsMapped && exe.Funcs[f].Symbols != nil { // the linker's stubs have no symbols
			unmapped[f], prebuilt = unmapped[f]+n, prebuilt+n
		}
	}
	if prebuilt <= max(prebuiltInstructions, all/100*prebuiltPercent) {
		return nil
	}
	hottest := exe.Funcs[slices.Index(unmapped, slices.Max(unmapped))].Symbols[0]
	return fmt.Errorf("%.0f%% of the executable's instructions ran in code that $CC and $CXX did not compile, such as %s: "+
		"start from a clean tree, or give -prebuilt if that is assembly or another's library", 100*float64(prebuilt)/float64(all), hottest)
}

// fewJumps is the number that a profile may always miss, since the C runtime is not instrumented.
const fewJumps = 1000

// recordedJumps returns the first build's executable, and how many jumps each of its functions took on an input.
func (r *round) recordedJumps(in Input) (exe *binary.Object, jumps []int64, err error) {
	run, err := source.File{Name: r.layouts[0].recording(in)}.Recording()
	if err != nil {
		return nil, nil, err
	}
	exe = &run.Objects[0]
	jumps = make([]int64, len(exe.Funcs))
	for _, ran := range run.Ranges {
		if ran.Start.Object != 0 || !slices.Contains([]cfg.Transfer{cfg.Taken, cfg.DirectJump, cfg.IndirectJump}, ran.Transfer) {
			continue
		}
		if f := exe.FuncAt(ran.Start.Offset); exe.Funcs[f].Symbols != nil { // the linker's stubs have none
			jumps[f] += ran.Count
		}
	}
	return exe, jumps, nil
}
