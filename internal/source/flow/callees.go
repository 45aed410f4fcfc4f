package flow

import (
	"math"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// findStubs notes where each stub leads. That is None for one that has had several targets, lazy binding aside.
func (t *Translator) findStubs() {
	t.pastStubs = map[recording.Address]recording.Address{}
	counts := map[recording.Address]int64{}
	for _, r := range t.run.Ranges {
		if r.Transfer != cfg.IndirectJump || r.Instructions > 2 {
			continue
		} else if jump, _ := t.run.Objects[r.Start.Object].StubAt(t.set, r.Start.Offset); jump == nil {
			continue
		}
		if min(counts[r.Start], r.Count) > 1 { // lazy binding takes its way only once
			t.pastStubs[r.Start], counts[r.Start] = recording.Address{Object: cfg.None}, math.MaxInt64
		} else if r.Count > counts[r.Start] {
			t.pastStubs[r.Start], counts[r.Start] = r.Target, r.Count
		}
	}
}

// callee returns the function whose entry a range of function f leads to, if that was taken apart, or None.
func (t *Translator) callee(r *recording.Range, f int) int32 {
	target := r.Target
	if past, isStub := t.pastStubs[target]; isStub && (r.Transfer == cfg.DirectCall || r.Transfer == cfg.DirectJump) {
		target = past
	}
	if target.Object != r.Start.Object || t.fragments[f].code == nil || t.ending(r, f) != cfg.EndCall {
		return cfg.None
	}
	if callee, offset := t.locate(t.run, target); offset == 0 && t.fragments[callee].code != nil {
		return int32(callee)
	}
	return cfg.None
}
