package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

func TestNativeCodeShowsCyclesOnlyIfAsked(t *testing.T) {
	const columns = "program,sched,status,taken,cycles,cpu_cycles,taken_cost,commute\n"
	taken, cycles, cpuCycles := result.Taken, result.Cycles, result.OfCPU[0]
	for rows, want := range map[string][]*result.Column{
		"p.ir,a,ok,5,9,,1,precise":                     {taken, cycles},
		"p.ir,a,ok,5,9,8,1,precise":                    {taken, cycles, cpuCycles},
		"p.rec,a,ok,5,9,,1,":                           {taken},
		"p.rec,a,ok,5,9,8,1,":                          {taken, cpuCycles},
		"p.ir,a,ok,5,9,,1,precise\np.rec,a,ok,5,9,,1,": {taken},
		"p.ir,a,ok,5,9,,1,precise\np.jsonl,a,ok,5,,,,": {taken, cycles},
	} {
		read, err := merge(columns + rows)
		require.NoError(t, err)
		c := report.Compare(read, report.View{By: result.Sched})
		assert.Equal(t, want, c.Metrics, rows)
		assert.Contains(t, written(t, report.WriteCSV, c), ",cycles,")
		asked := []*result.Column{cycles}
		assert.Equal(t, asked, report.Compare(read, report.View{By: result.Sched, Metrics: asked}).Metrics)
	}
}
