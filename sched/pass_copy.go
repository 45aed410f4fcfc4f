package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
)

// ownCopies makes those that the scheduler asks for.
func ownCopies(st *passState) error {
	if st.spec.scheduler.Copy == nil {
		return nil
	}
	expansions, err := st.spec.scheduler.Copy(st.spec.view(st.ProgramInput))
	if err != nil {
		return err
	}
	return st.addCopies(expansions)
}

// addCopies applies expansions to the program, which may have copies already,
// and leads the original's training run through them all.
func (st *passState) addCopies(expansions []*cfg.Expansion) (err error) {
	if !slices.ContainsFunc(expansions, func(x *cfg.Expansion) bool { return x != nil }) {
		return nil
	}
	if st.Program, err = st.Program.Expand(expansions); err != nil {
		return err
	}
	var crossings [][]int64
	if st.original.Timeline != nil {
		st.Timeline, crossings = copies.TranslateTimeline(st.Program, st.original.Timeline)
	}
	st.Profile = copies.Split(st.Program, st.original.Profile, crossings)
	return nil
}

// shareOfBytesRun returns a percentage of the bytes that ran in training, copies left out.
func shareOfBytesRun(in ProgramInput, percent float64) int64 {
	var bytes int64
	for f, heat := range programHeat(in.Program, in.Profile) {
		g := in.Program.Funcs[f]
		for nth, origin := range g.Origins {
			heat[origin] = max(heat[origin], heat[g.Originals()+nth])
		}
		for b := range g.Originals() {
			bytes += int64(g.Blocks[b].Size) * min(heat[b], 1)
		}
	}
	return int64(min(float64(bytes)*percent/100, 1<<62))
}
