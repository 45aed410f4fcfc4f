// Package rewrite lays out an installed executable or library anew, with no rebuild.
//
// The functions that ran in training are copied into a new segment, in the order of a layout.
// The old code stays as the safety net: each old instruction and its copy do the same, with the
// same registers and stack, so control may cross between them at any point. A way into the old
// code that we do not know of therefore costs time, and never behaviour.
//
// Say main calls f directly, and g through a pointer. The call of f is changed to lead to f's copy.
// If all places that hold g's address are proved to be pointers, they change too. If not, none
// does, so pointers stay equal, and a jump at g's old entry leads to its copy.
//
// A [Plan] decides what moves, from the file and the training runs alone. [Plan.Relocate] tells how
// a recorded run would go in the new file, for schedulers and models. [Plan.Write] makes the file
// from the very image that the models read.
package rewrite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/unwind"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// A Plan is what can be done to one file. All addresses are the file's own.
type Plan struct {
	*binary.File
	container *container
	frames    *unwind.Table

	funcs      []function // by index in Funcs
	moved      []*function
	references references
	// dataTargets are the addresses of constant data that are taken, in order. A table ends before the next.
	dataTargets  []int
	lacksTargets bool // training does not show where pointers led
}

// A function is one of the file's, with what was found out about it.
type function struct {
	*binary.Func
	addr  int
	bytes []byte

	seen            binary.Observed
	executed        int64 // instructions, in training
	entries, detour int64 // arrivals at its entry in training, and those of them that went by a pointer
	// targets are where its indirect transfers went in training, by their ends. None stands for another file.
	targets     map[int][]int
	landings    []int // the offsets at which those of any function arrived
	fde         *unwind.FDE
	lsda        *unwind.LSDA
	isDecoded   bool
	mayHoldData bool // code reads it, or takes an address within it
	dataTaken   []takenAddress
	drops       map[load]bool // what dropsTarget has found

	stays string // why it does not move
	// The rest is set only if it moves.
	code                      *binary.Code
	rows                      []unwind.Row
	dispatches                []dispatch
	movesPointer, movesLabels bool
	patch                     int // where its old code gets the jump to the new, or None
	index                     int // in moved
}

func (f *function) moves() bool { return f != nil && f.code != nil }

// New plans the rewriting of a file, whose contents are data.
func New(path string, data []byte, training []*recording.Recording) (*Plan, error) {
	p, err := plan(path, data, training)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func plan(path string, data []byte, training []*recording.Recording) (p *Plan, err error) {
	p = &Plan{}
	if p.container, err = readContainer(data); err != nil {
		return nil, err
	}
	if p.File, err = binary.Read(path, bytes.NewReader(data)); err != nil {
		return nil, err
	}
	p.ELF = p.container.File // sections are told apart by their pointers
	if err := p.refuse(); err != nil {
		return nil, err
	}
	if len(training) == 0 {
		return nil, errors.New("nothing can be moved without a training run")
	}
	if p.frames, err = p.Frames(); err != nil {
		return nil, err
	}
	p.funcs = make([]function, len(p.Funcs))
	for i := range p.Funcs {
		f := &p.Funcs[i]
		p.funcs[i] = function{Func: f, addr: p.Origin + f.Offset, bytes: p.Text[f.Offset:f.End()]}
	}
	for _, run := range training {
		if err := p.observe(run); err != nil {
			return nil, err
		}
	}
	if err := p.findReferences(); err != nil {
		return nil, err
	}
	if p.choose(); p.moved == nil {
		return nil, fmt.Errorf("nothing can be moved: most of its work was in functions that %s", p.Summary().Left[0].Reason)
	}
	return p, nil
}

// ObjectIn returns the index of the file among a run's objects, or None.
func (p *Plan) ObjectIn(run *recording.Recording) int {
	return slices.IndexFunc(run.Objects, func(o binary.Object) bool { return o.Hash == p.Hash })
}

func (p *Plan) observe(run *recording.Recording) error {
	object := p.ObjectIn(run)
	if object == cfg.None || !slices.ContainsFunc(run.Ranges, func(r recording.Range) bool { return r.Count > 0 && r.Instructions > 0 && p.at(r.Start, object) != nil }) {
		return fmt.Errorf("a recording of %s never ran this file's code: it is of another program, or of another build, which needs -stale", run.Objects[0].Name)
	} else if slices.ContainsFunc(run.Objects, func(o binary.Object) bool { return o.Name == recording.GeneratedIn(run.Objects[object].Name) }) {
		return fmt.Errorf("it changes its own code as it runs")
	}
	p.lacksTargets = p.lacksTargets || run.LacksTargets
	for i := range run.Ranges {
		r := &run.Ranges[i]
		if f := p.at(r.Start, object); f != nil {
			f.executed += r.Count * int64(r.Instructions)
			r.AddTo(&f.seen, f.Func)
		}
		if isUnknown := run.IsEstimate && r.Target.Object == cfg.None; r.Transfer.IsIndirect() && !isUnknown {
			p.observeIndirect(r, object)
		}
		if f := p.at(r.Target, object); f != nil && f.Offset == r.Target.Offset && r.Transfer > cfg.NotTaken && r.Transfer != cfg.Return {
			if f.entries += r.Count; r.Transfer.IsIndirect() {
				f.detour += r.Count
			}
		}
	}
	return nil
}

func (p *Plan) observeIndirect(r *recording.Range, object int) {
	target := cfg.None
	if to := p.at(r.Target, object); to != nil {
		target, to.landings = p.Origin+r.Target.Offset, append(to.landings, r.Target.Offset-to.Offset)
	}
	if from := p.at(r.Start, object); from != nil {
		if from.targets == nil {
			from.targets = map[int][]int{}
		}
		end := r.End().Offset - from.Offset
		from.targets[end] = append(from.targets[end], target)
	}
}

// at returns the function at an address of a run in which the file is that object, or nil.
func (p *Plan) at(a recording.Address, object int) *function {
	if a.Object != object {
		return nil
	}
	return p.funcAt(p.Origin + a.Offset)
}

// funcAt returns the function that holds an address, or nil.
func (p *Plan) funcAt(addr int) *function {
	if !p.Holds(addr - p.Origin) {
		return nil
	}
	if f := &p.funcs[p.FuncAt(addr-p.Origin)]; addr < f.addr+f.Size {
		return f
	}
	return nil
}

// A Share is some of the functions that ran, and the instructions that they executed in training.
type Share struct {
	Reason       string // why they stay
	Funcs        int
	Instructions int64
}

// A Summary tells what moves.
type Summary struct {
	Moved Share
	Left  []Share // the largest first
	// Pointers counts the moved functions that pointers now lead to, and Detours those that pointers reach through the old entry.
	Pointers, Detours, Tables int
}

// Instructions returns all that the file executed in training.
func (s Summary) Instructions() int64 {
	all := s.Moved.Instructions
	for _, left := range s.Left {
		all += left.Instructions
	}
	return all
}

// Summary sums up the functions that ran.
func (p *Plan) Summary() (s Summary) {
	for i := range p.funcs {
		f, share := &p.funcs[i], &s.Moved
		if f.executed == 0 {
			continue
		} else if !f.moves() {
			if !slices.ContainsFunc(s.Left, func(other Share) bool { return other.Reason == f.stays }) {
				s.Left = append(s.Left, Share{Reason: f.stays})
			}
			share = &s.Left[slices.IndexFunc(s.Left, func(other Share) bool { return other.Reason == f.stays })]
		} else if s.Tables += len(f.dispatches); f.detour > 0 && f.movesPointer {
			s.Pointers++
		} else if f.detour > 0 {
			s.Detours++
		}
		share.Funcs, share.Instructions = share.Funcs+1, share.Instructions+f.executed
	}
	slices.SortStableFunc(s.Left, func(a, b Share) int { return cmp.Compare(b.Instructions, a.Instructions) })
	return s
}
