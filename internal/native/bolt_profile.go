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
)

// A boltProfile is that of all training runs.
type boltProfile struct {
	path   string
	missed float64 // the share of the target's instructions that ran in functions which it lacks; the most of any run
}

// Beyond the first share, a profile is made in a second way. Beyond the second, BOLT is no rival.
const suspectShare, hopelessShare = 0.05, 0.5

// trainBolt follows BOLT's authors: each process writes a profile of its own. One that ends by _exit never does,
// so if that misses the work, the run is made again with counters that a process shares with its forks.
func (r *round) trainBolt(ctx context.Context) (all boltProfile, _ error) {
	var paths []string
	for _, in := range r.Train {
		p, err := r.profileByBolt(ctx, "bolt-instrumented", in, "--instrumentation-file-append-pid")
		if err == nil && p.missed > suspectShare {
			if shared, err := r.profileByBolt(ctx, "bolt-instrumented-shared", in); err == nil && shared.missed < p.missed {
				p = shared
			}
		}
		if err != nil {
			return all, err
		} else if p.missed > hopelessShare {
			return all, fmt.Errorf("BOLT's profile missed the work: it lacks functions with %.0f%% of the %s input's instructions. BOLT passes over computed gotos "+
				"and some switches unless they are compiled with -fno-pie and linked with -no-pie, and sees nothing unless some process ends by exit", 100*p.missed, in.id())
		}
		paths, all.missed = append(paths, p.path), max(all.missed, p.missed)
	}
	all.path = r.path("train.fdata")
	return all, mergeBoltProfiles(all.path, paths)
}

func (r *round) profileByBolt(ctx context.Context, name string, in Input, options ...string) (boltProfile, error) {
	counting := r.newBuild(name)
	raw, p := counting.path("raw"), boltProfile{path: counting.path(in.id() + ".fdata")}
	files, _, err := r.bolt(ctx, counting.folder, append(options, "-instrument", "--instrumentation-file="+filepath.Join(raw, "process")))
	if err != nil {
		return p, err
	}
	err = r.step(p.path, nil, append(r.standsFor(in), files[r.targets[0]]), func() error {
		if err := errors.Join(os.RemoveAll(raw), os.Mkdir(raw, 0o777)); err != nil {
			return err
		}
		defer os.RemoveAll(raw)
		if err := r.train(ctx, r.filesOf(files), in); err != nil {
			return err
		}
		entries, err := os.ReadDir(raw)
		var processes []string
		for _, entry := range entries {
			processes = append(processes, filepath.Join(raw, entry.Name()))
		}
		return errors.Join(err, mergeBoltProfiles(p.path, processes))
	})
	if err == nil {
		p.missed, err = r.missedByBolt(p.path, in)
	}
	return p, err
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

// missedByBolt holds a profile against the recording of the same binary. A function is missed if BOLT counted less than half of its jumps.
func (r *round) missedByBolt(profile string, in Input) (share float64, _ error) {
	edges, readErr := readBoltProfiles(profile)
	run, err := r.builds[0].header(in)
	if err := errors.Join(readErr, err); err != nil {
		return 0, err
	}
	counted := map[string]int64{}
	for edge, n := range edges {
		symbol, _, _ := strings.Cut(strings.Fields(edge)[1], "/") // a local one is numbered, as in f/1
		counted[symbol] += n
	}
	object := max(0, slices.IndexFunc(run.Objects, r.isTarget))
	var all, missed, missedJumps int64
	for f, work := range workIn(run, object) {
		symbols, seen := run.Objects[object].Funcs[f].Symbols, int64(0)
		for _, symbol := range symbols {
			seen += counted[symbol]
		}
		if all += work.instructions; symbols != nil && 2*seen < work.jumps { // the linker's stubs have no symbols
			missed, missedJumps = missed+work.instructions, missedJumps+work.jumps
		}
	}
	if missedJumps <= fewJumps {
		return 0, nil
	}
	return float64(missed) / float64(all), nil
}
