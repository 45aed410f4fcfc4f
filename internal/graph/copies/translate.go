// Package copies follows a run through a program whose blocks have been copied.
// The program runs without its copies. Each of its steps is then translated into
// the step of the copy that control would be in, so no model needs to know of them.
package copies

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A Table is the steps of a program with copies: the original ones, and then the copies'.
type Table struct {
	Steps []cfg.Step

	program *cfg.Program
	// By original step: 0 if it has nothing to do with copies, and else an index into choices.
	choiceOf []uint32
	choices  []choice
	versions []version
	blocks   int // those that the moves number
}

// A choice is an original step, whose mark says which of its versions runs.
type choice struct {
	move
	first uint32
}

type version struct{ step, mark uint32 } // the mark that it hands on

// NewTable takes the steps of the program as it was before the copies.
func NewTable(p *cfg.Program, steps []cfg.Step) *Table {
	t := &Table{Steps: slices.Clone(steps), program: p, choiceOf: make([]uint32, len(steps)), choices: make([]choice, 1), blocks: 1}
	moves, firstBlock := movesOf(p, steps)
	// Only blocks with copies carry marks. All others share number 0, whose mark stays 0.
	number, markOf := make([]uint32, p.Blocks()), make([]uint32, p.Blocks())
	versionsOf := map[uint32][]int{}
	for f, g := range p.Funcs {
		for nth, origin := range g.Origins {
			b, copied := firstBlock[f]+uint32(origin), g.Originals()+nth
			if number[b] == 0 {
				number[b], versionsOf[b] = uint32(t.blocks), []int{origin}
				t.blocks++
			}
			markOf[firstBlock[f]+uint32(copied)], versionsOf[b] = uint32(len(versionsOf[b])), append(versionsOf[b], copied)
		}
	}
	for i, s := range steps {
		g, m := p.Funcs[s.Func], moves[i]
		if len(g.Origins) == 0 {
			continue
		}
		own, nth := versionsOf[m.block], 0
		if m.block = number[m.block]; s.End == cfg.EndEdge {
			m.target = number[firstBlock[s.Func]+uint32(g.Origin(g.Edges[s.Edge].To))]
			nth, _ = slices.BinarySearch(g.Out(s.Block), s.Edge)
		}
		if own == nil && (m.target == 0 || m.target == nowhere) {
			continue
		} else if own == nil {
			own, m.resumes = []int{s.Block}, false
		}
		t.choiceOf[i], t.choices = uint32(len(t.choices)), append(t.choices, choice{m, uint32(len(t.versions))})
		for mark, b := range own {
			v, step := version{uint32(i), uint32(mark)}, s
			if step.Block = b; s.End == cfg.EndEdge {
				step.Edge = g.Out(b)[nth]
				v.mark = markOf[firstBlock[s.Func]+uint32(g.Edges[step.Edge].To)]
			}
			if mark > 0 {
				v.step, t.Steps = uint32(len(t.Steps)), append(t.Steps, step)
			}
			t.versions = append(t.versions, v)
		}
	}
	return t
}

// A Translator follows one run, or one stretch of it.
type Translator struct {
	table *Table
	*activations
}

// Translator returns one for a run that is in no copy yet.
func (t *Table) Translator() *Translator {
	return &Translator{t, newActivations(t.program, t.blocks)}
}

// Translate appends to into the run's next steps, as indexes into [Table.Steps].
func (t *Translator) Translate(into, steps []uint32) []uint32 {
	start := len(into)
	into = append(into, steps...)
	choiceOf, own := t.table.choiceOf, into[start:]
	for i, step := range own {
		if nth := choiceOf[step]; nth != 0 {
			c := &t.table.choices[nth]
			v := t.table.versions[c.first+t.begin(&c.move)]
			t.end(&c.move, v.mark)
			own[i] = v.step
		}
	}
	return into
}

// Crossings returns, by function and edge, how often the steps that ran so often crossed it. Functions without copies have none.
func (t *Table) Crossings(runs []int64) [][]int64 {
	crossed := make([][]int64, len(t.program.Funcs))
	for f, g := range t.program.Funcs {
		if len(g.Origins) > 0 {
			crossed[f] = make([]int64, len(g.Edges))
		}
	}
	for i, s := range t.Steps {
		if s.End == cfg.EndEdge && crossed[s.Func] != nil {
			crossed[s.Func][s.Edge] += runs[i]
		}
	}
	return crossed
}

// TranslateTimeline returns the timeline of the same run through p's copies, and its [Table.Crossings].
func TranslateTimeline(p *cfg.Program, original *cfg.Timeline) (*cfg.Timeline, [][]int64) {
	table := NewTable(p, original.Steps)
	t, runs := translateAll(table.Translator(), original, table.Steps)
	return t, table.Crossings(runs)
}

type translator interface {
	Translate(into, steps []uint32) []uint32
	restart()
}

// translateAll returns a timeline in other steps, with how often its stretches have each.
func translateAll(by translator, original *cfg.Timeline, steps []cfg.Step) (*cfg.Timeline, []int64) {
	t, runs, kept := *original, make([]int64, len(steps)), int64(original.Kept())
	t.Steps, t.Stretches = steps, make([][]uint32, len(t.Stretches))
	for i, stretch := range original.Stretches {
		if kept < t.Length { // what ran in the gap is not known
			by.restart()
		}
		t.Stretches[i] = by.Translate(make([]uint32, 0, len(stretch)), stretch)
		for _, step := range t.Stretches[i] {
			runs[step]++
		}
	}
	if translated := int64(t.Kept()); kept == t.Length {
		t.Length = translated
	} else if translated != kept {
		t.Length = int64(float64(translated) * wholeOverKept(original))
	}
	return &t, runs
}

func wholeOverKept(t *cfg.Timeline) float64 { return float64(t.Length) / float64(max(1, t.Kept())) }
