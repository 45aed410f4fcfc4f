package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// instrument makes clang's profile, of all training runs.
func (r *round) instrument(ctx context.Context) (err error) {
	l := r.newLayout("instrumented", rival)
	if err := r.build(ctx, l, recipe{Optimise: []string{"-fprofile-generate", "-mllvm", "-runtime-counter-relocation"}}); err != nil {
		return err
	}
	var profiles []string
	for _, in := range r.Train {
		profile := l.path(in.id() + ".run.profdata")
		if err := r.runStep(ctx, profile, l, in, func() error { return r.trainClang(ctx, l, in, profile) }); err != nil {
			return err
		}
		profiles = append(profiles, profile)
	}
	merged := l.path("train.profdata")
	if _, err := output(exec.CommandContext(ctx, r.tools.profdata, append([]string{"merge", "-o", merged}, profiles...)...)); err != nil {
		return err
	}
	r.optimised = recipe{Optimise: []string{"-fprofile-use=" + merged}, Generate: mapFlags}
	r.optimised.Profile, err = hashFile(merged)
	return err
}

// trainClang profiles a run in both of clang's ways. A process that ends by _exit writes no usual profile.
// The continuous one has its counts, but no targets of indirect calls, so it is taken only if it is clearly fuller.
func (r *round) trainClang(ctx context.Context, l *layout, in Input, profile string) error {
	continuous := profile + ".continuous"
	defer os.Remove(continuous)
	usualCount, err := r.profileRun(ctx, l, in, "%p.profraw", profile)
	if err != nil {
		return err
	}
	continuousCount, err := r.profileRun(ctx, l, in, "%m%c.profraw", continuous)
	if err != nil || continuousCount <= usualCount+usualCount/20 {
		return err
	}
	return os.Rename(continuous, profile)
}

// profileRun merges the profiles of all processes of a run, and returns the sum of their counts.
func (r *round) profileRun(ctx context.Context, l *layout, in Input, pattern, profile string) (int64, error) {
	raw, err := os.MkdirTemp("", "profile") // clang would expand a % in the path of -out
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(raw)
	// llvm-profdata wants a file even if no process wrote one.
	if err := os.WriteFile(filepath.Join(raw, "none.proftext"), []byte(":ir\n"), 0o666); err != nil {
		return 0, err
	}
	env := []string{"LLVM_PROFILE_FILE=" + filepath.Join(raw, pattern)}
	if _, _, err := r.execute(ctx, execution{binary: l.binary, input: in, env: env}); err != nil {
		return 0, err
	}
	if _, err := output(exec.CommandContext(ctx, r.tools.profdata, "merge", "-o", profile, raw)); err != nil {
		return 0, err
	}
	return r.totalCount(ctx, profile)
}

var totalCountLine = regexp.MustCompile(`(?m)^Total count: (\d+)$`)

func (r *round) totalCount(ctx context.Context, profile string) (int64, error) {
	summary, err := output(exec.CommandContext(ctx, r.tools.profdata, "show", "--detailed-summary", profile))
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
func (r *round) checkClangProfile(ctx context.Context, in Input) error {
	counted, err := r.totalCount(ctx, r.newLayout("instrumented", rival).path(in.id()+".run.profdata"))
	if err != nil {
		return err
	}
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
