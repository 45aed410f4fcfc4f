package cli_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched"
)

func TestEachSweptRowEqualsItsOwnRun(t *testing.T) {
	for flag, values := range map[string]string{
		"icache": "512:1:16,2K:2:32", "commute": "book,never", "nonlocal": "display,lambda-lift", "arg-regs": "0,2", "regs": "4,8",
		"leaf-frames": "true,false", "saves": "callee,windows", "taken-cost": "0,7", "mispredict-cost": "0,7", "miss-cost": "0,7",
		"seed": "2,3", "sample": "3,7", "infer": "flow,none", "train-on": "ref,train",
	} {
		common := []string{"-sched=hot", benchDir + "queens.ir"}
		switch flag {
		case "nonlocal":
			common[1] = "../../docs/examples/sum.tig"
		case "seed", "infer":
			common = append(common, "-sample=1000")
		}
		var alone []record
		for value := range strings.SplitSeq(values, ",") {
			for _, row := range compare(t, append(common, "-"+flag+"="+value)...) {
				assert.Equal(t, value, row[strings.ReplaceAll(flag, "-", "_")], "the column of -%s", flag)
				alone = append(alone, row)
			}
		}
		assert.ElementsMatch(t, alone, compare(t, append(common, "-"+flag+"="+values)...), flag)
	}
}

func TestParameterSweeps(t *testing.T) {
	file := writeGraphs(t, fork("f", 1, 2))[0]
	for _, sweep := range []string{"exttsp+forward=512,1024+backward=1,2,hot", "exttsp+forward=512/1024+backward=1/2/1,hot"} {
		var names []string
		for _, row := range compare(t, "-sched="+sweep, file) {
			names = append(names, row["sched"])
		}
		assert.Equal(t, strings.Fields(`greedy exttsp+forward=512+backward=1 exttsp+forward=512+backward=2
			exttsp+forward=1024+backward=1 exttsp+forward=1024+backward=2 hot`), names)
	}
	for sweep, want := range map[string]string{"exttsp+forward=512,hto": `unknown scheduler "hto"`, "exttsp+forward=512,-1": "forward"} {
		status, _, stderr := run(t.Context(), nil, "-sched="+sweep, file)
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, want)
	}
}

func TestCachesAndCostsShareOneLayout(t *testing.T) {
	var calls atomic.Int64
	counted := sched.Scheduler{Name: "counted", Doc: "counts its calls on main", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
		if in.Graph.Name == "main" {
			calls.Add(1)
		}
		return sched.Source().Func(in)
	}}
	status, stdout, stderr := run(t.Context(), []sched.Scheduler{counted}, "-baseline=counted", "-sched=counted", "-format=csv",
		"-icache=512:1:16,2K:2:32", "-miss-cost=1,2,3", "-nonlocal=display,static-link", "-saves=caller,callee", benchDir+"queens.ir")
	require.Zero(t, status, stderr)
	assert.Len(t, parseCSV(t, stdout), 2*3*2)
	assert.EqualValues(t, 2, calls.Load(), "once for each value of -saves")
}

func TestASettingThatAppliesToNoInputIsNamed(t *testing.T) {
	warnings := func(files ...string) string {
		status, _, stderr := run(t.Context(), nil, append(files, "-sched=source", "-cpu=zen3", "-saves=callee", "-seed=2")...)
		require.Zero(t, status, stderr)
		return stderr
	}
	graphs := benchDir + "cfg/bzip2.jsonl"
	assert.Equal(t, "experiment: -saves applies to none of the inputs\nexperiment: -cpu measures nothing, since none of the inputs runs\n", warnings(graphs))
	assert.Empty(t, warnings(graphs, benchDir+"factor.ir"))
}
