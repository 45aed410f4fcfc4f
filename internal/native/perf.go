package native

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// perfEvents are counted in user mode, which needs no privilege.
var perfEvents = []struct {
	name   string
	column *result.Column
}{
	{"cycles:u", result.PerfCycles}, {"instructions:u", result.PerfInstructions}, {"branch-misses:u", result.PerfBranchMisses},
	{"L1-icache-load-misses:u", result.PerfICacheMisses}, {"iTLB-load-misses:u", result.PerfPageWalks}, // Linux counts misses of the last level
}

const perfRuns = 5

// readCounters returns the medians of the hardware counters that this machine has, which may be none.
func (r *round) readCounters(ctx context.Context, l *layout) (map[*result.Column]int64, error) {
	path := r.path("perf.csv")
	defer os.Remove(path)
	perf := []string{"perf", "stat", "-x,", "-o", path}
	for _, event := range perfEvents {
		perf = append(perf, "-e", event.name)
	}
	perf = append(perf, "--")
	if exec.CommandContext(ctx, perf[0], append(perf[1:], "true")...).Run() != nil || len(readPerf(path)) == 0 {
		return nil, nil
	}
	counts := map[*result.Column][]int64{}
	for range perfRuns {
		if _, _, err := r.execute(ctx, execution{binary: l.binary, input: r.Ref, under: perf}); err != nil {
			return nil, err
		}
		for column, n := range readPerf(path) {
			counts[column] = append(counts[column], n)
		}
	}
	medians := map[*result.Column]int64{}
	for column, values := range counts {
		slices.Sort(values)
		medians[column] = values[len(values)/2]
	}
	return medians, nil
}

// readPerf takes lines of "count,unit,event,...". A counter that the machine lacks has words for a count,
// and a hybrid processor has a line for each kind of core, as in cpu_core/cycles/u.
func readPerf(path string) map[*result.Column]int64 {
	counts := map[*result.Column]int64{}
	text, _ := os.ReadFile(path) // with no file there are no counters
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(line, ",")
		n, err := strconv.ParseInt(fields[0], 10, 64)
		for i := 0; err == nil && len(fields) > 2 && i < len(perfEvents); i++ {
			words := strings.FieldsFunc(fields[2], func(r rune) bool { return r == '/' || r == ':' })
			if slices.Contains(words, strings.TrimSuffix(perfEvents[i].name, ":u")) {
				counts[perfEvents[i].column] += n
			}
		}
	}
	return counts
}
