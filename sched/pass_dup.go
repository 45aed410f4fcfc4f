package sched

import (
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/sched/internal/dup"
)

const (
	// transfersPerMiss is the price of a miss in taken transfers. It is about the
	// inverse of what locality charges for a taken transfer, 0.3 misses.
	transfersPerMiss = 3.3
	// usableSixteenths of a cache hold code, and conflicts take the rest, as in locality's windows.
	usableSixteenths = 14
)

// dupCopies makes the copies that save the most taken transfers. For a scheduler
// that aims at a cache, they are charged for their misses too.
func dupCopies(st *passState) error {
	p := dup.Problem{Program: st.Program, Profile: st.Profile, Timeline: st.Timeline, Bytes: shareOfBytesRun(st.ProgramInput, st.Params.Float("dup"))}
	if st.Params.Text("dup-by") == "paths" && st.Timeline != nil {
		p.Paths = copies.SamplePaths(st.Program, st.Timeline)
	} else {
		p.Paths = copies.RandomPaths(st.Program, st.Profile)
	}
	if cache := st.spec.Target(st.Cache); st.spec.scheduler.Temporal {
		p.Caches = []dup.Cache{{Bytes: max(1, cache.Size/16*usableSixteenths), PerByte: transfersPerMiss / float64(cache.Line)}}
	}
	return st.addCopies(dup.Search(p))
}
