package cfg_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
)

func TestTimelineKeepsEvenlySpacedStretches(t *testing.T) {
	const full = cfg.MaxStretches * cfg.StretchSteps
	for length, stride := range map[int]int{5: 1, full: 1, full + 1: 2, 3*full + 777: 4} {
		var timeline cfg.Timeline
		chunk := make([]uint32, 0, 100_003)
		for step := range length {
			if chunk = append(chunk, uint32(step)); len(chunk) == cap(chunk) || step == length-1 {
				timeline.Record(chunk)
				chunk = chunk[:0]
			}
		}
		assert.EqualValues(t, length, timeline.Length)
		require.Len(t, timeline.Stretches, 1+(length-1)/(stride*cfg.StretchSteps))
		for i, stretch := range timeline.Stretches {
			first := i * stride * cfg.StretchSteps
			require.Len(t, stretch, min(cfg.StretchSteps, length-first))
			assert.EqualValues(t, first, stretch[0])
			assert.EqualValues(t, first+len(stretch)-1, stretch[len(stretch)-1])
		}
	}
}
