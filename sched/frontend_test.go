package sched_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/cost/cpu"
)

const boltLike = "exttsp+split+funcs=cdsort+heat=entry"

// cyclesOn trains on the measured run, which leaves only the search to judge. Each program's baseline comes first.
func cyclesOn(t *testing.T, processor, baseline, compare string, files ...string) (all []int64) {
	results, err := tracesched.Run(t.Context(), tracesched.Study{
		Files: files, Baseline: baseline, Compare: compare, Settings: map[string][]string{"cpu": {processor}, "train-on": {"ref"}},
	})
	require.NoError(t, err)
	for _, row := range results.Rows() {
		n, err := row.Count("cpu_cycles")
		require.NoError(t, err)
		all = append(all, n)
	}
	return all
}

func TestFrontendBeatsItsStartOnTheProcessorThatItAimsAt(t *testing.T) {
	cycles := func() []int64 {
		const layouts = "frontend+copies=0+rare=false+split=false+order=false+pack=false+align=false,frontend,frontend+cpu=golden-cove"
		return cyclesOn(t, "sifive-e31", boltLike, layouts, "../bench/compiler.ir", "../bench/factor.ir")
	}
	first := cycles()
	for program := range slices.Chunk(first, 4) {
		start, withoutStages, aimed, aimedElsewhere := program[0], program[1], program[2], program[3]
		assert.Equal(t, start, withoutStages)
		assert.Less(t, aimed, start)
		assert.NotEqual(t, aimed, aimedElsewhere, "the prices are the processor's")
	}
	assert.Equal(t, first, cycles())
}

func TestFrontendPacksLinesOnlyWhereThereIsNoTLB(t *testing.T) {
	cycles := func(itlb cpu.Table) (unpacked, packed int64) {
		processor, err := cpu.Load("sifive-e31")
		require.NoError(t, err)
		processor.L1, processor.ITLB = cpu.Table{Entries: 16, Ways: 2}, itlb
		var text bytes.Buffer
		require.NoError(t, processor.Write(&text))
		path := filepath.Join(t.TempDir(), "small.toml")
		require.NoError(t, os.WriteFile(path, text.Bytes(), 0o644))
		both := cyclesOn(t, path, "frontend+copies=0+pack=false", "frontend+copies=0", "../bench/compiler.ir")
		return both[0], both[1]
	}
	unpacked, packed := cycles(cpu.Table{})
	assert.Less(t, packed, unpacked)
	unpacked, packed = cycles(cpu.Table{Entries: 4, Ways: 4})
	assert.Equal(t, unpacked, packed)
}
