package results_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A table of each program's times follows a comment that holds a CSV, and then its columns as HEADING:BUILD/AGAINST.
// Another CSV among them serves the columns after it. The build best-bolt is the fastest of BOLT's sets on that program.
var timesTable = regexp.MustCompile(`(<!-- times: (.*) -->\n)(?:\n(?:\|.*\n)+)?`)

type timing struct{ seconds, margin float64 }

func readTimings(t *testing.T, path string) (programs []string, timings map[[2]string]timing) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	timings = map[[2]string]timing{}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		require.Equal(t, "ok", row["status"], "a bare mean would hide a failure: %s", path)
		var own timing
		own.seconds, err = strconv.ParseFloat(row["seconds"], 64)
		require.NoError(t, err)
		own.margin, _ = strconv.ParseFloat(row["seconds_margin"], 64) // the baseline may have none
		program, build := row["program"], row["sched"]
		if timings[[2]string{program, build}] = own; build == "installed" {
			programs = append(programs, program)
		}
		if best, isKnown := timings[[2]string{program, "best-bolt"}]; strings.HasPrefix(build, "bolt") && !strings.HasSuffix(build, "-copy") && (!isKnown || own.seconds < best.seconds) {
			timings[[2]string{program, "best-bolt"}] = own
		}
	}
	return programs, timings
}

// timesOf gives each cell the margins of both builds, in squares, and the mean Student's interval across the programs.
func timesOf(t *testing.T, args []string) string {
	programs, timings := readTimings(t, args[0])
	lines := append([]string{"| program |", "|---|"}, programs...)
	for i, program := range programs {
		lines[2+i] = "| `" + program + "` |"
	}
	lines = append(lines, "| geometric mean |", "| its 95% interval |")
	percent := func(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }
	for _, column := range args[1:] {
		if strings.HasSuffix(column, ".csv") {
			_, timings = readTimings(t, column)
			continue
		}
		heading, pair, _ := strings.Cut(column, ":")
		build, against, _ := strings.Cut(pair, "/")
		lines[0], lines[1] = lines[0]+" "+strings.ReplaceAll(heading, "_", " ")+" |", lines[1]+"--:|"
		var changes []float64
		for i, program := range programs {
			a, b := timings[[2]string{program, build}], timings[[2]string{program, against}]
			require.NotZero(t, a.seconds*b.seconds, "%s lacks a build of %s", program, column)
			changes = append(changes, math.Log(a.seconds/b.seconds))
			lines[2+i] += fmt.Sprintf(" %+.1f%% ±%.1f |", percent(changes[i]), math.Hypot(a.margin, b.margin))
		}
		if len(programs) == 1 {
			continue
		}
		mean, deviation := stat.MeanStdDev(changes, nil)
		n := float64(len(changes))
		margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation / math.Sqrt(n)
		lines[len(lines)-2] += fmt.Sprintf(" **%+.1f%%** |", percent(mean))
		lines[len(lines)-1] += fmt.Sprintf(" %+.1f to %+.1f%% |", percent(mean-margin), percent(mean+margin))
	}
	if len(programs) == 1 { // which has no mean
		lines = lines[:3]
	}
	return strings.Join(lines, "\n") + "\n"
}
