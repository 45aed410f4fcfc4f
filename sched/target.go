package sched

import (
	"cmp"

	"github.com/tracesched/tracesched/cost"
)

func cacheParam() Param {
	return Param{Name: "cache", Doc: "the cache to aim at, as SIZE:WAYS:LINE (default the first -icache)", Check: func(value string) error {
		_, err := cost.ParseGeometry(value)
		return err
	}}
}

// Target returns the cache that a Temporal scheduler aims at: that of +cache,
// or else the given one, or else 32K:8:64. For any other scheduler it is zero.
func (s Spec) Target(given cost.Geometry) cost.Geometry {
	if !s.scheduler.Temporal {
		return cost.Geometry{}
	}
	if chosen, err := cost.ParseGeometry(s.params["cache"]); err == nil {
		return chosen
	}
	return cmp.Or(given, cost.Geometry{Size: 32 << 10, Ways: 8, Line: 64})
}
