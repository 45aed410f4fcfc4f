package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// A clangProfile is that of all training runs.
type clangProfile struct {
	path   string
	totals []int64         // the sum of each run's counts
	knows  map[string]bool // the functions that are instrumented
}

// instrument makes clang's profile in both of its ways. A process that ends by _exit writes no usual profile.
// The continuous one has its counts, but no targets of indirect calls, so it is taken only if it is clearly fuller.
func (c *compiler) instrument(ctx context.Context) (clangProfile, error) {
	usual, err := c.profile(ctx, "instrumented", "%p.profraw")
	if err != nil {
		return usual, err
	}
	continuous, err := c.profile(ctx, "instrumented-continuous", "%m%c.profraw", "+-mllvm", "+-runtime-counter-relocation", "+-mllvm", "+-disable-vp")
	for i := 0; err == nil && i < len(usual.totals); i++ {
		if continuous.totals[i] > usual.totals[i]+usual.totals[i]/20 {
			return continuous, nil
		}
	}
	return usual, err
}

var (
	totalLine    = regexp.MustCompile(`(?m)^Total count: (\d+)$`)
	functionLine = regexp.MustCompile(`(?m)^  (?:.*[;:])?(\S+):$`) // a local one has its file first
)

func (c *compiler) profile(ctx context.Context, name, pattern string, edits ...string) (p clangProfile, _ error) {
	b := c.newBuild(name)
	if err := errors.Join(os.MkdirAll(b.folder, 0o777), c.run(ctx, name, append(edits, "+-fprofile-generate")...)); err != nil {
		return p, err
	}
	p = clangProfile{path: b.path("train.profdata"), knows: map[string]bool{}}
	merge := []string{"merge", "-o", p.path}
	for _, in := range c.Train {
		run := b.path(in.id() + ".run.profdata")
		if err := c.profileRun(ctx, in, pattern, run); err != nil {
			return p, err
		}
		shown, err := process.Output(ctx, c.profdata, "show", "--all-functions", "--detailed-summary", run)
		total := totalLine.FindStringSubmatch(shown)
		if total == nil {
			return p, cmp.Or(err, errors.New("llvm-profdata shows no total count of "+run))
		}
		for _, function := range functionLine.FindAllStringSubmatch(shown, -1) {
			p.knows[function[1]] = true
		}
		n, _ := strconv.ParseInt(total[1], 10, 64) // one that is too large gives the largest
		merge, p.totals = append(merge, run), append(p.totals, n)
	}
	_, err := process.Output(ctx, c.profdata, merge...)
	return p, err
}

// profileRun merges the profiles of all processes of a run.
func (c *compiler) profileRun(ctx context.Context, in Input, pattern, profile string) error {
	raw, err := os.MkdirTemp(c.scratch, "raw") // clang would expand a % in the path of -out
	if err != nil {
		return err
	}
	// llvm-profdata wants a file even if no process wrote one.
	if err := os.WriteFile(filepath.Join(raw, "none.proftext"), []byte(":ir\n"), 0o666); err != nil {
		return err
	}
	if err := c.train(ctx, nil, in, "LLVM_PROFILE_FILE="+filepath.Join(raw, pattern)); err != nil {
		return err
	}
	_, err = process.Output(ctx, c.profdata, "merge", "-o", profile, raw)
	return err
}

// Clang counts every call and every turn of a loop at least once, but not every jump. The C runtime's few jumps it never sees.
const jumpsPerCount, fewJumps = 20, 1000

// checkClangProfile holds clang's profile against the recording that the schedulers see.
func (r *round) checkClangProfile(p clangProfile) error {
	for i, counted := range p.totals {
		run, err := r.builds[0].header(r.Train[i])
		if err != nil {
			return err
		}
		var recorded int64
		for f, work := range workIn(run, 0) {
			// A static program has the C library, which nobody instruments. Any other's own code should all be known.
			isOurs := len(run.Objects) > 1 || len(p.knows) == 0 || slices.ContainsFunc(run.Objects[0].Funcs[f].Symbols, func(name string) bool { return p.knows[name] })
			if isOurs && run.Objects[0].Funcs[f].Symbols != nil {
				recorded += work.jumps
			}
		}
		if recorded > max(fewJumps, jumpsPerCount*counted) {
			return fmt.Errorf("clang's profile of the %s input missed the work: it has %d counts, and the recording %d jumps. "+
				"The build must use $CC and $CXX, and the program's processes must keep LLVM_PROFILE_FILE and be able to write there", r.Train[i].id(), counted, recorded)
		}
	}
	return nil
}
