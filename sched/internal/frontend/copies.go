package frontend

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/sched/internal/dup"
)

// A copy saves more than its taken branches, or less: it changes what the predictors
// see. No one price of a miss is right, so the search is run with the processor's
// own, a quarter of it, and none, and the model chooses.
var missScales = []float64{1, 0.25, 0}

// Copies returns those that help, or nil. Their sizes add up to at most bytes.
func Copies(p Problem, bytes int64) ([]*cfg.Expansion, error) {
	s, err := p.begin()
	if s == nil {
		return nil, err
	}
	var best []*cfg.Expansion
	for _, scale := range missScales {
		problem := dup.Problem{Program: p.Program, Profile: p.Profile, Timeline: s.halves[searched], Bytes: bytes}
		problem.Paths = copies.SamplePaths(p.Program, problem.Timeline)
		for _, store := range p.stores() {
			if scale > 0 {
				problem.Caches = append(problem.Caches, dup.Cache{Bytes: store.bytes, PerByte: scale * store.missPrice / store.unit / p.takenPrice()})
			}
		}
		expansions := dup.Search(problem)
		c, err := s.withCopies(expansions)
		if err != nil {
			return nil, err
		}
		if s.offer([]*candidate{c}); s.best == c {
			best = expansions
		}
	}
	return best, s.err
}

func (s *search) withCopies(expansions []*cfg.Expansion) (_ *candidate, err error) {
	c := &candidate{}
	if c.program, err = s.Program.Expand(expansions); err != nil {
		return nil, err
	}
	var crossings [][]int64
	c.halves[confirming], _ = copies.TranslateTimeline(c.program, s.judged[confirming])
	c.halves[searched], crossings = copies.TranslateTimeline(c.program, s.judged[searched])
	c.profile = copies.Split(c.program, s.Profile, crossings)
	c.layout, err = s.Start(c.program, c.profile)
	return c, err
}
