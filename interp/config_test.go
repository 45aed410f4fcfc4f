package interp_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
)

func TestTrapStandsAtTheInnermostKnownPlace(t *testing.T) {
	trap := &interp.Trap{File: "a.tig", Cause: "bad", Depth: 3, Calls: []interp.Activation{
		{Proc: "chr"}, {Proc: "f", Pos: ir.Pos{Line: 2, Col: 5}}, {Proc: "main", Pos: ir.Pos{Line: 9, Col: 1}},
	}}
	require.EqualError(t, trap, "a.tig:2:5: bad\n  in chr\n  in f at a.tig:2:5\n  in main at a.tig:9:1")
}
