package estimate

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/graph/parallel"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/stale"
)

// With less of its instructions matched, a recording is taken to be of another program.
const leastMatched = 0.5

// A carrying moves the evidence of an old run to the new build.
type carrying struct {
	old, new *Evidence
	partners map[*object]*object // by old
	matches  map[*function]*match
	stubs    map[recording.Address]bool // the new ones that have their counts
}

// A match is the new function of an old one.
type match struct {
	*function
	oldBlocks, newBlocks []int // each by the other
}

// AddStale adds a recording of another build. It returns the share of its instructions that were matched, in the objects that have changed.
func (e *Evidence) AddStale(name string, run *recording.Recording, matcher stale.Matcher) (share float64, err error) {
	e.hasCounts, e.isStale = true, true
	c := &carrying{old: ofRecording(run), new: e, partners: map[*object]*object{}, matches: map[*function]*match{}, stubs: map[recording.Address]bool{}}
	var objects []binary.Object
	for _, o := range e.objects {
		objects = append(objects, o.Object)
	}
	for i, old := range Partners(run.Objects, objects) {
		if old == cfg.None {
			continue
		} else if err := c.matchObject(c.old.objects[old], e.objects[i], matcher); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
	}
	var matched, all int64
	for _, o := range c.old.objects {
		for _, f := range o.funcs {
			if f == nil || c.partners[o] == nil {
				continue
			} else if c.partners[o].Hash == o.Hash {
				c.carryUnchanged(f)
			} else if f.ran != nil && !f.isStubs() {
				matched, all = matched+c.carry(f), all+sum(f.ran)
			}
		}
	}
	if all == 0 {
		return 1, nil
	} else if share = float64(matched) / float64(all); share < leastMatched {
		return 0, fmt.Errorf("%s is a recording of another program, or of a build too unlike %s: only %.0f%% of its instructions match", name, e.objects[0].Name, 100*share)
	}
	return share, nil
}

func sum(counts []int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

var version = regexp.MustCompile(`[0-9.]+`)

// Partners returns the old object that each new one stands for, or None: one with the same code, the same name, or
// the same name but for a version. Failing that, the first stands for the executable.
func Partners(old, new []binary.Object) []int {
	partners := slices.Repeat([]int{cfg.None}, len(new))
	for _, areAlike := range []func(i, j int) bool{
		func(i, j int) bool { return old[i].Hash == new[j].Hash },
		func(i, j int) bool { return old[i].Name == new[j].Name },
		func(i, j int) bool {
			return version.ReplaceAllString(old[i].Name, "") == version.ReplaceAllString(new[j].Name, "")
		},
		func(i, j int) bool { return i == 0 && j == 0 },
	} {
		for j := range new {
			for i := 0; i < len(old) && partners[j] == cfg.None; i++ {
				if old[i].Hash != "" && new[j].Hash != "" && areAlike(i, j) && !slices.Contains(partners, i) {
					partners[j] = i
				}
			}
		}
	}
	return partners
}

func (c *carrying) matchObject(old, new *object, matcher stale.Matcher) error {
	if old.Hash == new.Hash { // the recording has all the code that is needed
		for f := range min(len(old.Funcs), len(new.Funcs)) {
			if own := &new.Funcs[f]; own.Code == nil && own.Offset == old.Funcs[f].Offset && own.Size == old.Funcs[f].Size {
				own.Code, new.funcs[f] = old.Funcs[f].Code, nil
			}
		}
		c.partners[old] = new
		return nil
	}
	if isWanted, err := c.new.load(new, ""); !isWanted {
		return err
	}
	c.partners[old] = new
	matches, err := matcher.Apply(c.old.describe(old), c.new.describe(new))
	for _, m := range matches {
		found := &match{new.funcs[m.New], m.Blocks, slices.Repeat([]int{cfg.None}, len(old.funcs[m.Old].code.Blocks))}
		for b, before := range m.Blocks {
			if before != cfg.None {
				found.newBlocks[before] = b
			}
		}
		c.matches[old.funcs[m.Old]] = found
	}
	return err
}

// describe returns an object as a matcher sees it.
func (e *Evidence) describe(o *object) []stale.Func {
	funcs := make([]stale.Func, len(o.Funcs))
	parallel.Each(len(funcs), func(i int) {
		f := e.function(o, i)
		if funcs[i] = (stale.Func{Symbols: f.Symbols, Size: f.Size}); f.code == nil || f.isStubs() {
			return
		}
		funcs[i].Graph, _ = f.code.Blocks.Graph(fmt.Sprintf("%s+%#x", o.Name, o.Origin+f.Offset), false) // the edges are distinct and in range
		for _, k := range f.code.Blocks {
			funcs[i].Code = append(funcs[i].Code, f.essence(&k))
		}
	})
	return funcs
}

// isStubs reports whether the function is a table of the linker's stubs. Those all look alike, so their callers match them.
func (f *function) isStubs() bool {
	stubs := 0
	for _, k := range f.code.Blocks {
		if jump, _ := binary.Stub(f.set, f.Code[k.Offset:], 0); jump != nil {
			stubs++
		}
	}
	return f.Symbols == nil && stubs > 0 && 2*stubs+1 >= len(f.code.Blocks)
}

// significant returns the instructions of a block that a matcher sees.
func (f *function) significant(k *binary.Block) (all []int) {
	for i := f.code.Index(k.Offset); i < f.code.Index(k.End()-k.Jump); i++ {
		if !f.decode(i).IsPadding {
			all = append(all, i)
		}
	}
	return all
}

func (f *function) essence(k *binary.Block) (code []stale.Instruction) {
	for _, i := range f.significant(k) {
		s, callee := f.set.Essence(f.bytes(i)), cfg.None
		if in := f.decode(i); in.IsDirect() && f.target(i) != nowhere {
			if to := f.object.FuncAt(f.target(i).Offset); f.object.Funcs[to].Offset == f.target(i).Offset {
				callee = to
			}
		}
		code = append(code, stale.Instruction{Operation: s.Operation, IsNegated: s.IsNegated, Constants: s.Constants, Callee: int32(callee)})
	}
	return code
}
