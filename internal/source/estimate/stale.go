package estimate

import (
	"fmt"
	"slices"
	"strings"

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
	for _, o := range e.objects {
		if err := c.matchObject(o, matcher); err != nil {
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

// Partner returns the old object that a new one stands for, or None: one with the same code, or with the same name but for a version.
// Failing that, the first stands for the executable.
func Partner(old []binary.Object, new *binary.Object, isFirst bool) int {
	stem := func(name string) string {
		return strings.Map(func(r rune) rune {
			if r == '.' || '0' <= r && r <= '9' {
				return -1
			}
			return r
		}, name)
	}
	for _, isAlike := range []func(binary.Object) bool{
		func(o binary.Object) bool { return o.Hash == new.Hash },
		func(o binary.Object) bool { return o.Name == new.Name },
		func(o binary.Object) bool { return stem(o.Name) == stem(new.Name) },
		func(binary.Object) bool { return isFirst },
	} {
		if i := slices.IndexFunc(old, func(o binary.Object) bool { return o.Hash != "" && new.Hash != "" && isAlike(o) }); i >= 0 {
			return i
		}
	}
	return cfg.None
}

func (c *carrying) matchObject(new *object, matcher stale.Matcher) error {
	var olds []binary.Object
	for _, o := range c.old.objects {
		olds = append(olds, o.Object)
	}
	i := Partner(olds, &new.Object, new.index == 0)
	if i == cfg.None || c.partners[c.old.objects[i]] != nil {
		return nil
	}
	old := c.old.objects[i]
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
