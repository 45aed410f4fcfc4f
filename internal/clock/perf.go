package clock

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// An Event is what a hardware counter counts, by perf's name. It is counted in user mode, which needs no privilege.
type Event string

// The events.
const (
	Cycles       Event = "cycles"
	Instructions Event = "instructions"
	BranchMisses Event = "branch-misses"
	ICacheMisses Event = "L1-icache-load-misses"
	PageWalks    Event = "iTLB-load-misses" // Linux counts misses of the last level
)

var events = []Event{Cycles, Instructions, BranchMisses, ICacheMisses, PageWalks}

const perfRuns = 5

// Counters runs a contender alone, and returns the medians of the hardware counters that this machine has, which may be none.
func Counters(ctx context.Context, contender Contender, round int) (map[Event]int64, error) {
	report, err := os.CreateTemp("", "perf")
	if err != nil {
		return nil, err
	}
	report.Close()
	defer os.Remove(report.Name())
	options := []string{"stat", "-x,", "-o", report.Name()}
	for _, event := range events {
		options = append(options, "-e", string(event)+":u")
	}
	probe := exec.CommandContext(ctx, "perf", append(options, "--", "true")...)
	if probe.Run() != nil || len(readPerf(report.Name())) == 0 {
		return nil, nil
	}
	counts := map[Event][]int64{}
	for range perfRuns {
		command, err := contender.Prepare(ctx, round, 0)
		if err != nil {
			return nil, err
		}
		command.Path, command.Args = probe.Path, slices.Concat([]string{"perf"}, options, []string{"--", command.Path}, command.Args[1:])
		if _, err := Run(command); err != nil {
			return nil, err
		}
		for event, n := range readPerf(report.Name()) {
			counts[event] = append(counts[event], n)
		}
	}
	medians := map[Event]int64{}
	for event, values := range counts {
		slices.Sort(values)
		medians[event] = values[len(values)/2]
	}
	return medians, nil
}

// readPerf takes lines of "count,unit,event,...". A counter that the machine lacks has words for a count,
// and a hybrid processor has a line for each kind of core, as in cpu_core/cycles/u.
func readPerf(path string) map[Event]int64 {
	counts := map[Event]int64{}
	text, _ := os.ReadFile(path) // with no file there are no counters
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(line, ",")
		n, err := strconv.ParseInt(fields[0], 10, 64)
		for i := 0; err == nil && len(fields) > 2 && i < len(events); i++ {
			words := strings.FieldsFunc(fields[2], func(r rune) bool { return r == '/' || r == ':' })
			if slices.Contains(words, string(events[i])) {
				counts[events[i]] += n
			}
		}
	}
	return counts
}
