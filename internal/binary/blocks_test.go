package binary

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/binary/x86"
)

// An indirect jump may go to an empty block or to the return that has the same address.
func TestIndirectJumpEntersAnEmptyBlockOnlyIfThatLeadsOn(t *testing.T) {
	for name, test := range map[string]struct {
		afterEmpty []int
		entered    int
	}{"a label of its own": {[]int{2}, 1}, "an unreachable default": {nil, 2}} {
		f := TakeApart(x86.AMD64, &Func{Size: 3, Code: []byte{0xff, 0xe0, 0xc3}, Blocks: Blocks{ // jmp *%rax; ret
			{Offset: 0, Size: 2, ID: 0, Successors: []int{1, 2}},
			{Offset: 2, ID: 1, Successors: test.afterEmpty},
			{Offset: 2, Size: 1, ID: 2},
		}}, Observed{Computed: map[int][]int{2: {2}}})
		require.NotNil(t, f, name)
		assert.Equal(t, []int{test.entered}, f.Blocks[0].Successors, name)
	}
}
