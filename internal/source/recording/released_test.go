package recording_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/source/recording"
)

// The release itself wrote both the recording and the listing of its values.
func TestEveryValueOfAReleasedRecording(t *testing.T) {
	const path = "../../../testdata/released/every.rec"
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	r, err := recording.Read(path, bytes.NewReader(file))
	require.NoError(t, err)
	var got strings.Builder
	fmt.Fprintln(&got, r.Architecture, r.Program)
	for _, o := range r.Objects {
		fmt.Fprintln(&got, "object", o.Name, o.Hash, o.Addr)
		for _, f := range o.Funcs {
			fmt.Fprintln(&got, "func", f.Offset, f.Size, f.Symbols, f.Main, f.IsWhole, f.IsMapped, f.Code)
			for _, b := range f.Blocks {
				var ids []int
				for _, to := range b.Successors {
					ids = append(ids, f.Blocks[to].ID)
				}
				fmt.Fprintln(&got, "block", b.Offset, b.Size, b.ID, b.IsPad, ids)
			}
		}
	}
	for _, ran := range r.Ranges {
		fmt.Fprintln(&got, "range", ran.Start, ran.Size, ran.Instructions, ran.First, ran.Last, ran.Transfer, ran.IsBackward, ran.Target, ran.Count)
	}
	require.NoError(t, r.Replay(t.Context(), path, bytes.NewReader(file), func(ranges []uint32) { fmt.Fprintln(&got, "stream", ranges) }))
	want, err := os.ReadFile(path + ".txt")
	require.NoError(t, err)
	assert.Equal(t, string(want), got.String())
}
