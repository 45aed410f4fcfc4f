package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// boltOptions are those that BOLT's authors recommend for layout. None brings huge pages.
var boltOptions = []string{"reorder-blocks=ext-tsp", "reorder-functions=cdsort", "split-functions", "split-all-cold", "split-eh"}

// buildBolt rewrites clang's own build, on a profile of the same training runs. A
// name such as bolt+reorder-functions=random adds options, or replaces the usual ones.
func (r *round) buildBolt(ctx context.Context, l *layout) (err error) {
	if r.boltProfile == "" {
		if r.boltProfile, err = r.trainBolt(ctx); err != nil {
			return err
		}
	}
	options := strings.Split(l.name, "+")[1:]
	for _, usual := range boltOptions {
		name, _, _ := strings.Cut(usual, "=")
		if !slices.ContainsFunc(options, func(own string) bool { return strings.HasPrefix(own+"=", name+"=") }) {
			options = append(options, usual)
		}
	}
	args := []string{"-data=" + r.boltProfile}
	for _, option := range options {
		args = append(args, "-"+option)
	}
	return r.runBolt(ctx, l, args, r.boltProfile)
}

// runBolt makes a build from clang's own, and from the other files that args name.
func (r *round) runBolt(ctx context.Context, l *layout, args []string, files ...string) error {
	base := r.layouts[0].binary
	args = append([]string{base, "-o", l.binary}, args...)
	return r.step(l.binary, args, append(files, r.tools.bolt, base), func() error {
		r.log(l.name + ": rewriting")
		_, err := process.Output(ctx, r.tools.bolt, args...)
		return err
	})
}

// trainBolt returns the profile of all training runs.
//
// BOLT's authors have each process write a profile of its own, which one that ends by _exit never does. If that
// misses the work, the run is made again with counters that a process shares with its forks.
func (r *round) trainBolt(ctx context.Context) (string, error) {
	var profiles []string
	for _, in := range r.Train {
		profile, err := r.profileByBolt(ctx, "bolt-instrumented", in, "--instrumentation-file-append-pid")
		if errors.Is(err, errBoltMissed) {
			profile, err = r.profileByBolt(ctx, "bolt-instrumented-shared", in)
		}
		if err != nil {
			return "", err
		}
		profiles = append(profiles, profile)
	}
	merged := r.path("train.fdata")
	return merged, mergeBoltProfiles(merged, profiles)
}

func (r *round) profileByBolt(ctx context.Context, name string, in Input, options ...string) (string, error) {
	counting := r.newLayout(name, rival)
	raw, profile := counting.path("raw"), counting.path(in.id()+".fdata")
	if err := r.runBolt(ctx, counting, append(options, "-instrument", "--instrumentation-file="+filepath.Join(raw, "process"))); err != nil {
		return "", err
	}
	err := r.runStep(ctx, profile, counting, in, func() error {
		if err := errors.Join(os.RemoveAll(raw), os.Mkdir(raw, 0o777)); err != nil {
			return err
		}
		defer os.RemoveAll(raw)
		if err := r.train(ctx, counting.binary, in); err != nil {
			return err
		}
		entries, err := os.ReadDir(raw)
		var processes []string
		for _, entry := range entries {
			processes = append(processes, filepath.Join(raw, entry.Name()))
		}
		return errors.Join(err, mergeBoltProfiles(profile, processes))
	})
	if err != nil {
		return "", err
	}
	return profile, r.checkBoltProfile(profile, in)
}

// readBoltProfiles adds up the counts of each edge. A line is "KIND FUNCTION OFFSET KIND FUNCTION OFFSET MISPREDICTS COUNT".
func readBoltProfiles(paths ...string) (map[string]int64, error) {
	counts := map[string]int64{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if len(fields) < 8 {
				return nil, fmt.Errorf("%s: %.80q is no edge of a BOLT profile", path, line)
			}
			last := len(fields) - 1
			n, err := strconv.ParseInt(fields[last], 10, 64)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			counts[strings.Join(fields[:last], " ")] += n
		}
	}
	return counts, nil
}

// mergeBoltProfiles sorts its lines, so that the same counts give the same file.
func mergeBoltProfiles(merged string, paths []string) error {
	counts, err := readBoltProfiles(paths...)
	if err != nil {
		return err
	}
	var lines []string
	for edge, n := range counts {
		lines = append(lines, fmt.Sprintln(edge, n))
	}
	slices.Sort(lines)
	return os.WriteFile(merged, []byte(strings.Join(lines, "")), 0o666)
}

// missedPercent is the share of the recorded jumps that may lie in functions where BOLT counted less than half of them.
const missedPercent = 5

var errBoltMissed = errors.New("BOLT's profile missed the work")

// checkBoltProfile holds BOLT's profile against the recording that the schedulers see, which is of the same binary.
func (r *round) checkBoltProfile(profile string, in Input) error {
	edges, readErr := readBoltProfiles(profile)
	exe, jumps, err := r.recordedJumps(in)
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	counted := map[string]int64{}
	for edge, n := range edges {
		symbol, _, _ := strings.Cut(strings.Fields(edge)[1], "/") // a local one is numbered, as in f/1
		counted[symbol] += n
	}
	var all, missed int64
	for f, n := range jumps {
		var seen int64
		for _, symbol := range exe.Funcs[f].Symbols {
			seen += counted[symbol]
		}
		if all += n; 2*seen >= n {
			jumps[f] = 0
		}
		missed += jumps[f]
	}
	if missed <= max(fewJumps, all/100*missedPercent) {
		return nil
	}
	return fmt.Errorf("%w: it lacks functions with %.0f%% of the %s input's jumps, such as %s. BOLT passes over computed gotos and some switches "+
		"unless they are compiled with -fno-pie and linked with -no-pie, and sees nothing unless some process ends by exit. Change that, or leave bolt out of -rivals",
		errBoltMissed, 100*float64(missed)/float64(all), in.id(), exe.Funcs[slices.Index(jumps, slices.Max(jumps))].Symbols[0])
}
