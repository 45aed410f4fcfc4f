package copies

import "github.com/tracesched/tracesched/cfg"

// contextSteps is larger than a sample of paths, since each call site gets only its share.
const contextSteps = 1 << 24

// Contexts follow the calls in a sample of a run.
type Contexts struct {
	program    *cfg.Program
	steps      []cfg.Step
	moves      []move
	firstBlock []uint32
	bursts     [][]uint32
}

// SampleContexts takes a short timeline whole.
func SampleContexts(p *cfg.Program, t *cfg.Timeline) *Contexts {
	c := &Contexts{program: p, steps: t.Steps, bursts: bursts(t, contextSteps)}
	c.moves, c.firstBlock = movesOf(p, t.Steps)
	return c
}

// Follow visits each step with the mark of its activation. If the step has a callee, what visit returns marks that one's. All others have 0.
func (c *Contexts) Follow(visit func(step, mark uint32) uint32) {
	a := newActivations(c.program, c.program.Blocks())
	for _, burst := range c.bursts {
		for _, step := range burst {
			m := &c.moves[step]
			mark := a.begin(m)
			a.end(m, mark)
			if inner := visit(step, mark); inner != 0 {
				a.marks[c.firstBlock[c.steps[step].Callee]] = inner
			}
		}
		for _, step := range burst { // what runs in the gap is not known
			if m := &c.moves[step]; m.target != nowhere {
				a.marks[m.target] = 0
			} else {
				a.marks[m.block], a.suspended[m.block] = 0, a.suspended[m.block][:0]
			}
		}
	}
}
