package figure

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

const mixed = `program,sched,status,taken,taken_bound
half,x,ok,100,40
half,y,ok,50,40
eighth,x,ok,80,10
eighth,y,ok,10,10
rise,x,ok,0,0
rise,y,ok,3,0
gone,x,ok,5,0
gone,y,ok,0,0
broken,x,ok,5,5
broken,y,out of steps,,
`

func TestBarValues(t *testing.T) {
	f := compare(t, bySched, mixed)["bars-taken"]
	bars := f.chart.(*barChart).bars[0]
	assert.Equal(t, []bar{{ratio: 0.5}, {ratio: 0.125}, {note: "from 0"}, {ratio: 0}, {note: "failed"}}, bars[:5])
	// The logarithms are -1 and -3 bits: their mean is -2, its error 1, and t for one degree is 12.7062.
	assert.Equal(t, 0.25, bars[5].ratio)
	assert.InEpsilon(t, 0.25/6683.1, bars[5].low, 1e-3)
	assert.InEpsilon(t, 0.25*6683.1, bars[5].high, 1e-3)
	assert.Contains(t, f.Caption, "y has no numbers for broken")
	assert.Contains(t, f.Caption, "0 on one side only: 2 for taken")

	d := drawn(f)
	assert.Subset(t, texts(d), []string{"−50.0%", "−87.5%", "from 0", "−100%", "failed", "−75.0%"})
	var lengths []float64
	for _, s := range d.shapes {
		if s.fill == barFill || s.fill == meanFill {
			lengths = append(lengths, s.points[1].x-s.points[0].x)
		}
	}
	require.Len(t, lengths, 4)
	whole := lengths[2]
	assert.Negative(t, whole)
	assert.InDeltaSlice(t, []float64{0.5 * whole, 0.875 * whole, whole, 0.75 * whole}, lengths, 0.02)
}

func TestGapValues(t *testing.T) {
	chart := compare(t, bySched, mixed)["gap"].chart.(*barChart)
	assert.Equal(t, []string{"x", "y"}, chart.panels)
	assert.Equal(t, []bar{{ratio: 2.5}, {ratio: 8}, {ratio: 1}, {note: "from 0"}, {ratio: 1}}, chart.bars[0][:5])
	assert.Equal(t, []bar{{ratio: 1.25}, {ratio: 1}, {note: "from 0"}, {ratio: 1}, {note: "failed"}}, chart.bars[1][:5])
	assert.InDelta(t, 2.11474, chart.bars[0][5].ratio, 1e-5) // the fourth root of 20
}

func TestOutlierIsCutAndWrittenOut(t *testing.T) {
	f := compare(t, bySched, "program,sched,status,taken\np,a,ok,100\np,b,ok,90\np,c,ok,80\np,d,ok,300\n")["bars-taken"]
	chart := f.chart.(*barChart)
	assert.Equal(t, []string{"b", "c", "d"}, chart.rows)
	assert.Equal(t, [][]bar{{{ratio: 0.9}, {ratio: 0.8}, {ratio: 3}}}, chart.bars)
	assert.Equal(t, axis{low: -20, high: 30}, chart.axis)
	assert.Contains(t, texts(drawn(f)), "+200%")
	assert.Contains(t, f.Caption, "runs past the axis")
}

func TestFunctionsAreCutToTheHeaviest(t *testing.T) {
	f := compare(t, bySched, study(1, 2, 1000))["bars-taken-1K-2-32"]
	chart := f.chart.(*barChart)
	require.Len(t, chart.rows, 21)
	assert.Equal(t, "mergesort0.ir: a_rather_long_name_of_function_999", chart.rows[0])
	assert.Equal(t, "mergesort0.ir: a_rather_long_name_of_function_980", chart.rows[19])
	assert.InDelta(t, 2.9813, chart.bars[0][20].ratio, 1e-3) // about 3(1 - 9 ln 2/1000); of the 20 alone, 2.9864
	assert.Contains(t, f.Caption, "Of 1000 functions, the 20 with the highest count of taken")
}

const sizes = `program,sched,icache,status,icache_misses,instructions
p,x,4K:8:64,ok,10,1000
p,y,4K:8:64,ok,0,500
p,x,1K:2:32,ok,40,1000
p,y,1K:2:32,ok,20,500
q,x,4K:8:64,ok,4,2000
q,y,4K:8:64,ok,12,2000
q,x,1K:2:32,ok,40,2000
q,y,1K:2:32,ok,20,2000
r,x,4K:8:64,ok,7,1000
r,y,4K:8:64,out of steps,,
r,x,1K:2:32,ok,9,1000
r,y,1K:2:32,ok,9,1000
`

func TestMissesBySize(t *testing.T) {
	for _, by := range []*result.Column{result.Sched, result.ICache} {
		figures := compare(t, report.View{By: by}, sizes)
		mean := figures["misses-by-size"]
		assert.Equal(t, []series{{"x", []float64{30, 6}}, {"y", []float64{15, 3}}}, mean.chart.(*lineChart).lines)
		change, _ := mean.chart.(*lineChart).change(1, 0)
		assert.Equal(t, -50.0, change)
		assert.Contains(t, mean.Caption, "failed or missing row: r.")
		assert.Contains(t, mean.Caption, "differ in more than size: 1K:2:32, 4K:8:64")

		p := figures["misses-by-size-p"].chart.(*lineChart)
		assert.Equal(t, []series{{"x", []float64{40, 10}}, {"y", []float64{20, 0}}}, p.lines)
		assert.Equal(t, axis{high: 42}, p.axis)
		assert.Contains(t, figures["misses-by-size-r"].Caption, "No line, for failed or missing rows: y.")
	}
}

func TestMissesOfFunctionsAddUp(t *testing.T) {
	const header = "program,function,sched,icache,status,icache_misses\n"
	f := compare(t, bySched, header+"p,f,x,1K:2:32,ok,5\np,g,x,1K:2:32,ok,6\np,f,x,2K:2:32,ok,1\np,g,x,2K:2:32,ok,2\n")["misses-by-size"]
	assert.Equal(t, []series{{"x", []float64{11, 3}}}, f.chart.(*lineChart).lines)
	assert.NotContains(t, f.Caption, "per 1000")
	assert.Empty(t, compare(t, bySched, header+"p,f,x,1K:2:32,ok,5\np,f,x,1K:4:32,ok,6\n"), "one size is no sweep")
}

func TestBudgetsOfOneSchedulerShareACurve(t *testing.T) {
	figures := compare(t, bySched, `program,sched,status,taken,copied_bytes
a,optimal,ok,100,0
a,optimal+dup=1,ok,80,1024
a,optimal+dup=5,ok,50,4096
a,superblock+bytes=5,ok,90,2048
a,hot+inline=1+promote,ok,95,1024
a,hot+inline=5+promote,ok,70,3072
`)
	assert.Equal(t, [][]point{{{1, -5}, {3, -30}}}, figures["inlining-taken"].chart.(*curveChart).curves)
	assert.Equal(t, [][]point{{{1, -20}, {4, -50}}, {{2, -10}}}, figures["copies-taken"].chart.(*curveChart).curves)
}
