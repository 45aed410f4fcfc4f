package tracesched_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

// A later release may add columns and correct its other schedulers, so these
// tests hold only the released columns, and only for source and greedy.
const releasedFolder = "testdata/released"

func experiment(t *testing.T, command string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr}
	require.Zero(t, app.Run(t.Context(), strings.Fields(command)), "%s: %s", command, &stderr)
	return stdout.String()
}

func released(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

// A csvRow gives each column's cell.
type csvRow map[string]string

func csvRows(t *testing.T, text string) (rows []csvRow) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(records), 1)
	for _, record := range records[1:] {
		row := csvRow{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func assertReleasedCells(t *testing.T, file, command string) {
	t.Helper()
	want, got := csvRows(t, released(t, file)), csvRows(t, experiment(t, command+" -format=csv"))
	for _, row := range got {
		maps.DeleteFunc(row, func(column, _ string) bool { _, known := want[0][column]; return !known })
	}
	assert.Equal(t, want, got, command)
}

func TestReleasedResultsComeBackFromReport(t *testing.T) {
	t.Chdir(releasedFolder)
	for _, file := range []string{"results.csv", "graphs.csv", "profiled.csv", "recorded.csv"} {
		assertReleasedCells(t, file, "report "+file)
	}
}

func TestReleasedResultsAreMeasuredAgain(t *testing.T) {
	t.Chdir(releasedFolder)
	assertReleasedCells(t, "results.csv", "-sched=source,greedy primes.tig")
	assertReleasedCells(t, "orders.csv", "-sched=source,greedy -per-function primes.tig")
}

func TestReleasedRecordingAndProcessorGiveTheSameNumbers(t *testing.T) {
	t.Chdir(releasedFolder)
	assertReleasedCells(t, "recorded.csv", "-sched=source,greedy -cpu=every.toml -icache=64:2:16 every.rec")
}

// Saved orders know a function by its name, which in the release's recordings has an offset and not an address.
func TestAReleasedRecordingKeepsItsNames(t *testing.T) {
	t.Chdir(releasedFolder)
	assert.Contains(t, experiment(t, "-sched=source -per-function -format=csv every.rec"), ",every+0x2e4,")
}

func TestEveryValueOfAReleasedProcessor(t *testing.T) {
	p, err := cpu.Load(releasedFolder + "/every.toml")
	require.NoError(t, err)
	assert.Equal(t, []string{"every key, each with a value of its own", "against no clock"}, []string{p.About, p.Checked})
	assert.Equal(t, []int{1, 8, 16, 32, 4, 2}, []int{p.Format, p.FetchBytes, p.LineBytes, p.PageBytes, p.WindowBytes, p.RunAhead})
	assert.Equal(t, cpu.Predictor{Kind: "tagged", Counters: 256, Tagged: 128, Histories: []int{3, 9}, Indirect: 512, ReturnStack: 5}, p.Predictor)
	assert.Equal(t, "[{2 1} {6 2} {9 3} {4 4} {10 5} {3 3} {12 6}]", fmt.Sprint([]cpu.Table{p.FastBTB, p.BTB, p.OpCache, p.L1, p.L2, p.ITLB, p.SecondTLB}))
	costs := map[string]float64{}
	for i, event := range strings.Fields(`taken_branches fetch_blocks op_cache_misses cond_misses indirect_misses return_misses slow_btb_hits
		btb_misses hidden_l1_misses exposed_l1_misses l2_misses itlb_misses page_walks pages instructions`) {
		costs[event] = float64(i) + 0.125
	}
	assert.Equal(t, costs, p.Cycles)
}

func TestReleasedOrdersAreFollowed(t *testing.T) {
	t.Chdir(releasedFolder)
	orders := func(text, scheduler string) map[string]string {
		byFunction := map[string]string{}
		for _, row := range csvRows(t, text) {
			if strings.HasPrefix(row["sched"], scheduler) {
				byFunction[row["function"]] = row["order"]
			}
		}
		require.NotEmpty(t, byFunction)
		return byFunction
	}
	saved := released(t, "orders.csv")
	require.NotEqual(t, orders(saved, "source"), orders(saved, "greedy"))
	for _, scheduler := range []string{"source", "greedy"} {
		got := experiment(t, "-per-function -format=csv primes.tig -sched=file+path=orders.csv+sched="+scheduler)
		assert.Equal(t, orders(saved, scheduler), orders(got, "file"))
	}
}

func TestReleasedProfileIsRead(t *testing.T) {
	t.Chdir(releasedFolder)
	assertReleasedCells(t, "graphs.csv", "-sched=source,greedy primes.jsonl")
	assertReleasedCells(t, "profiled.csv", "-sched=source,greedy -profile=primes.jsonl primes.tig")
}

func TestReleasedDumpsRunAndPrintTheSame(t *testing.T) {
	t.Chdir(releasedFolder)
	// Reading drops comments.
	comment := regexp.MustCompile(`^\s*#`)
	code := func(text string) []string { return slices.DeleteFunc(strings.Split(text, "\n"), comment.MatchString) }
	for _, dump := range []string{"names.tree.ir", "primes.tree.ir", "primes.linear.ir", "primes.blocks.ir", "primes.traces.ir"} {
		program, _, _ := strings.Cut(dump, ".")
		for _, stage := range []string{"tree", "blocks"} {
			assert.Equal(t, released(t, program+".out"), experiment(t, "run -stage="+stage+" "+dump), dump)
		}
		assert.Equal(t, code(released(t, dump)), code(experiment(t, "dump -stage=tree "+dump)), dump)
	}
}

func TestSourcesStillGiveTheReleasedTrees(t *testing.T) {
	t.Chdir(releasedFolder)
	assert.Equal(t, released(t, "primes.tree.ir"), experiment(t, "dump -stage=tree primes.tig"))
	assert.Equal(t, released(t, "names.tree.ir"), experiment(t, "dump -stage=tree names.ir"))
}
