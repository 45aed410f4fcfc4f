package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// instrument makes clang's profile in both of its ways. A process that ends by _exit writes no usual profile.
// The continuous one has its counts, but no targets of indirect calls, so it is taken only if it is clearly fuller.
func (r *round) instrument(ctx context.Context) error {
	usual, err := r.trainClang(ctx, "instrumented", "%p.profraw")
	if err != nil {
		return err
	}
	continuous, err := r.trainClang(ctx, "instrumented-continuous", "%m%c.profraw", "-mllvm", "-runtime-counter-relocation", "-mllvm", "-disable-vp")
	if err != nil {
		return err
	}
	r.profile = usual
	for i, n := range usual.totals {
		if continuous.totals[i] > n+n/20 {
			r.profile = continuous
		}
	}
	r.optimised = recipe{Optimise: []string{"-fprofile-use=" + r.profile.path}, Generate: mapFlags}
	r.optimised.Profile, err = hashFile(r.profile.path)
	return err
}

// A clangProfile is that of all training runs.
type clangProfile struct {
	path   string
	totals []int64 // the sum of each run's counts
}

func (r *round) trainClang(ctx context.Context, name, pattern string, flags ...string) (p clangProfile, _ error) {
	l := r.newLayout(name, rival)
	if err := r.build(ctx, l, recipe{Optimise: append(flags, "-fprofile-generate")}); err != nil {
		return p, err
	}
	p.path = l.path("train.profdata")
	merge := []string{"merge", "-o", p.path}
	for _, in := range r.Train {
		run := l.path(in.id() + ".run.profdata")
		if err := r.runStep(ctx, run, l, in, func() error { return r.profileRun(ctx, l, in, pattern, run) }); err != nil {
			return p, err
		}
		total, err := r.totalCount(ctx, run)
		if err != nil {
			return p, err
		}
		merge, p.totals = append(merge, run), append(p.totals, total)
	}
	_, err := process.Output(ctx, r.tools.profdata, merge...)
	return p, err
}

// profileRun merges the profiles of all processes of a run.
func (r *round) profileRun(ctx context.Context, l *layout, in Input, pattern, profile string) error {
	raw, err := os.MkdirTemp("", "profile") // clang would expand a % in the path of -out
	if err != nil {
		return err
	}
	defer os.RemoveAll(raw)
	// llvm-profdata wants a file even if no process wrote one.
	if err := os.WriteFile(filepath.Join(raw, "none.proftext"), []byte(":ir\n"), 0o666); err != nil {
		return err
	}
	if err := r.train(ctx, l.binary, in, "LLVM_PROFILE_FILE="+filepath.Join(raw, pattern)); err != nil {
		return err
	}
	_, err = process.Output(ctx, r.tools.profdata, "merge", "-o", profile, raw)
	return err
}

var totalCountLine = regexp.MustCompile(`(?m)^Total count: (\d+)$`)

func (r *round) totalCount(ctx context.Context, profile string) (int64, error) {
	summary, err := process.Output(ctx, r.tools.profdata, "show", "--detailed-summary", profile)
	if err != nil {
		return 0, err
	}
	total := totalCountLine.FindStringSubmatch(summary)
	if total == nil {
		return 0, errors.New("llvm-profdata shows no total count of " + profile)
	}
	return strconv.ParseInt(total[1], 10, 64)
}

// Clang counts every call and every turn of a loop at least once, but not every jump.
const jumpsPerCount = 20

// checkClangProfile holds clang's profile against the recording that the schedulers see.
func (r *round) checkClangProfile(in Input) error {
	counted := r.profile.totals[in.Index]
	exe, jumps, err := r.recordedJumps(in)
	var recorded int64
	for f, n := range jumps {
		if exe.Funcs[f].IsMapped {
			recorded += n
		}
	}
	if recorded > max(fewJumps, jumpsPerCount*counted) {
		return fmt.Errorf("clang's profile of the %s input missed the work: it has %d counts, and the recording %d jumps. "+
			"The code must be instrumented, and its processes must keep LLVM_PROFILE_FILE and be able to write there", in.id(), counted, recorded)
	}
	return err
}
