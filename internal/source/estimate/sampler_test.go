package estimate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/profile/infer"
)

// sampledIf returns an "if" with no "else", and its samples by instruction.
func sampledIf(samples ...int64) *function {
	code := []byte{
		0x53, 0x89, 0xfb, 0x85, 0xff, 0x74, 0x04, // push rbx; mov ebx, edi; test edi, edi; je to the join
		0xff, 0xc3, 0xff, 0xc3, // inc ebx, twice
		0x89, 0xd8, 0x5b, 0xc3, // mov eax, ebx; pop rbx; ret
	}
	f := newFunction(binary.SetNamed(""), &object{Object: binary.Object{Funcs: []binary.Func{{Size: len(code), Code: code}}}}, 0)
	f.samples = samples
	return f
}

func TestTheSamplesShowTheirProcessor(t *testing.T) {
	for name, test := range map[string]struct {
		samples []int64
		want    *sampler
	}{
		"few at first instructions":  {[]int64{0, 6, 6, 6, 3, 6, 3, 12, 12}, &likeZen},
		"many at first instructions": {[]int64{0, 4, 4, 0, 4, 4, 12, 4, 4}, &likeIceLake},
		"even":                       {[]int64{5, 5, 5, 5, 5, 5, 5, 5, 5}, &likeIceLake},
		"the entry's do not count":   {[]int64{999, 6, 6, 6, 3, 6, 3, 12, 12}, &likeZen},
	} {
		assert.Same(t, test.want, findSampler([]*function{sampledIf(test.samples...)}), name)
	}
}

func TestAJumpsTargetGivesItACeiling(t *testing.T) {
	f := sampledIf(0, 4, 4, 0, 1, 1, 6, 4, 4)
	g, err := f.code.Blocks.Graph("f", false)
	require.NoError(t, err)
	assert.Equal(t, []int64{infer.Unknown, 5 * perSample, infer.Unknown}, f.observeSamples(&likeIceLake, g).Ceilings)
	assert.Nil(t, f.observeSamples(&likeZen, g).Ceilings)
}
