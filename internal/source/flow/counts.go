package flow

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// Counts are what a run did. They come from its header, so they need no replay.
type Counts struct {
	Profile cfg.Profile
	Steps   []int64
	// These are by function.
	Calls   []int64
	Fixed   []cost.Branches // transfers within it that are no edge of its graph, and so the same under every layout
	Unmoved []int64         // instructions, if it is one block that was not taken apart
	sites   [][]cfg.CallSite
}

// Count adds up the translator's run.
func (t *Translator) Count() *Counts {
	n := len(t.Funcs)
	c := &Counts{Profile: cfg.NewProfile(t.Program.Program), Steps: make([]int64, len(t.Steps)), Unmoved: make([]int64, n), sites: make([][]cfg.CallSite, n)}
	for i := range t.run.Ranges {
		for _, step := range t.stepsOf(t.own[i]) {
			c.Steps[step] += t.run.Ranges[i].Count
			t.add(c, i, &t.Steps[step])
		}
	}
	for _, counts := range c.Profile {
		counts.SumCalls()
	}
	c.Calls, c.Fixed = OffGraph(n, t.Steps, c.Steps)
	return c
}

// OffGraph returns the Calls and the Fixed transfers of some functions, whose steps ran so often.
func OffGraph(funcs int, steps []cfg.Step, runs []int64) (calls []int64, fixed []cost.Branches) {
	calls, fixed = make([]int64, funcs), make([]cost.Branches, funcs)
	for i, s := range steps {
		if s.End == cfg.EndOther {
			addFixed(&fixed[s.Func], s.Transfer, s.IsBackward, runs[i])
		} else if s.Transfer.IsCall() {
			calls[s.Func] += runs[i]
		}
	}
	return calls, fixed
}

// AddSites gives the graphs the places of the run's calls.
func (c *Counts) AddSites(p *cfg.Program) {
	for f, g := range p.Funcs {
		g.Sites = append(g.Sites, c.sites[f]...)
		slices.SortFunc(g.Sites, func(a, b cfg.CallSite) int {
			return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Callee, b.Callee))
		})
		g.Sites = slices.Compact(g.Sites)
	}
}

func (t *Translator) add(c *Counts, index int, s *cfg.Step) {
	r, counts := &t.run.Ranges[index], c.Profile[s.Func]
	if s.Offset == 0 && !s.IsRound {
		counts.Blocks[s.Block] += r.Count
	}
	if t.fragments[s.Func].code == nil {
		c.Unmoved[s.Func] += r.Count * int64(s.Instructions)
	}
	switch s.End {
	case cfg.EndEdge:
		counts.Edges[s.Edge] += r.Count
	case cfg.EndCall:
		if r.Target.Object == cfg.None {
			break
		}
		// A jump into the middle of a function, as by longjmp, is no call of it.
		if callee, offset := t.locate(t.run, r.Target); offset == 0 || t.fragments[callee].code == nil && s.Transfer == cfg.DirectCall {
			name := t.Funcs[callee].Name
			counts.Calls = append(counts.Calls, cfg.Call{Block: s.Block, Callee: name, Count: r.Count})
			c.sites[s.Func] = append(c.sites[s.Func], cfg.CallSite{Block: s.Block, Offset: s.Offset + s.Size - int(s.Last), Callee: name})
		}
	}
}

func addFixed(fixed *cost.Branches, transfer cfg.Transfer, isBackward bool, count int64) {
	switch transfer {
	case cfg.NotTaken:
		fixed.Fallthroughs += count
	case cfg.Taken:
		fixed.CondTaken += count
	case cfg.DirectJump:
		fixed.Jumps += count
	case cfg.IndirectJump:
		fixed.Indirect += count
	}
	if transfer == cfg.NotTaken && isBackward || transfer == cfg.Taken && !isBackward {
		fixed.Mispredicts += count
	}
}
