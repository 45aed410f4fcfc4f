package report_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

type statistics struct {
	Mean               *float64 `json:"geometric_mean"`
	Low, High, P       *float64
	Wins, Ties, Losses int
	Zeros              int `json:"one_sided_zeros"`
	WithoutPair        int `json:"without_pair"`
}

func lastStatistics(t *testing.T, c *report.Comparison) statistics {
	var out struct{ Statistics []statistics }
	require.NoError(t, json.Unmarshal([]byte(written(t, report.WriteJSON, c)), &out))
	return out.Statistics[len(out.Statistics)-1]
}

func TestStatisticsEqualSciPys(t *testing.T) {
	var file struct {
		Cases []struct {
			statistics
			Name  string
			Pairs [][2]int64
		}
	}
	text, err := os.ReadFile("testdata/scipy.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &file))
	require.NotEmpty(t, file.Cases)
	for _, want := range file.Cases {
		t.Run(want.Name, func(t *testing.T) {
			var rows []result.Row
			for i, pair := range want.Pairs {
				rows = append(rows, measured(fmt.Sprint(i), "base", pair[0]), measured(fmt.Sprint(i), "rival", pair[1]))
			}
			got := lastStatistics(t, compare(rows...))
			assert.Equal(t, []int{want.Wins, want.Ties, want.Losses, want.Zeros}, []int{got.Wins, got.Ties, got.Losses, got.Zeros})
			for name, x := range map[string][2]*float64{
				"mean": {want.Mean, got.Mean}, "low": {want.Low, got.Low}, "high": {want.High, got.High}, "p": {want.P, got.P},
			} {
				if assert.Equal(t, x[0] == nil, x[1] == nil, name) && x[0] != nil {
					assert.InEpsilon(t, *x[0], *x[1], 1e-8, name)
				}
			}
		})
	}
}

func TestMoreFallthroughsWin(t *testing.T) {
	base, rival := measured("p", "base", 1), measured("p", "rival", 1)
	base.SetCount(result.Fallthroughs, 10)
	rival.SetCount(result.Fallthroughs, 20)
	c := compare(base, rival)
	assert.Equal(t, 1, c.Sections[0].Summarize(1, result.Fallthroughs).Wins)
	assert.Contains(t, written(t, report.WriteMarkdown, c), "| p | 10 | **20** |")
}

func TestAMeanOfSecondsTakesTheWiderOfTheProgramsSpreadAndTheClocksNoise(t *testing.T) {
	timed := func(program, sched string, seconds float64, margin string) result.Row {
		row := measured(program, sched, 1)
		row.SetReal(result.Seconds, seconds)
		row.SetText(result.Margin, margin)
		row.SetText(result.TimedAgainst, "base")
		return row
	}
	rows := []result.Row{timed("a", "base", 1, "0"), timed("a", "rival", 0.5, "1.5"), timed("b", "base", 1, "0"), timed("b", "rival", 0.5, "2")}
	points, ok := compare(rows...).Sections[0].Summarize(1, result.Seconds).Margin()
	require.True(t, ok)
	assert.InDelta(t, 1.25, points, 1e-9, "the programs agree, and errors of 3% and 4% add in squares to 2.5% of the mean")

	// The logarithms are 0.1 to either side of their mean, which is then its standard error. Student's t for two is 12.7062.
	rows[1], rows[3] = timed("a", "rival", 0.5*math.Exp(-0.1), "1.5"), timed("b", "rival", 0.5*math.Exp(0.1), "2")
	points, ok = compare(rows...).Sections[0].Summarize(1, result.Seconds).Margin()
	require.True(t, ok)
	assert.InDelta(t, 50*math.Sinh(1.27062), points, 1e-3, "half the interval across the programs")

	rows[3].SetText(result.TimedAgainst, "another")
	_, ok = compare(rows...).Sections[0].Summarize(1, result.Seconds).Margin()
	assert.False(t, ok, "one time was not paired with the baseline")
}
