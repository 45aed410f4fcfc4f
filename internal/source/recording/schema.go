package recording

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// These types are the header of version 1, in encoding/gob, which knows a field by its name.
// So no field may be renamed, or change its meaning. One may be added, if 0 suits the files without it.
//
// An address is stored as its distance from where it would be expected, since distances repeat and addresses do not.

type storedRecording struct {
	Architecture, Program string
	Objects               []storedObject
	Ranges                []storedRange
	Status, Signal        int
	IsCut                 bool
}

type storedObject struct {
	Name, Hash string
	Addr       int
	Funcs      []storedFunc
	Origin     int // 0 in the release's files, whose functions so keep the names that saved orders use
	Path       string
}

type storedFunc struct {
	Offset            int // from the end of the function before
	Size              int
	Symbols           []string
	Main              int // from its own index
	IsWhole, IsMapped bool
	Code              []byte
	Blocks            []storedBlock
}

type storedBlock struct {
	Offset, Size, ID int
	IsPad            bool
	Successors       []int // by ID
}

type storedAddress struct{ Object, Offset int }

type storedRange struct {
	Start              storedAddress // from the target of the range before
	Size, Instructions int
	First, Last        uint8
	Transfer           uint8 // an index in storedTransfers
	IsBackward         bool
	Target             storedAddress // from the range's end
	Count              int64
}

var storedTransfers = []cfg.Transfer{cfg.NoTransfer, cfg.NotTaken, cfg.Taken, cfg.DirectJump, cfg.IndirectJump, cfg.DirectCall, cfg.IndirectCall, cfg.Return}

func (r *Recording) stored() *storedRecording {
	s := &storedRecording{r.Architecture, r.Program, nil, make([]storedRange, len(r.Ranges)), r.Ending.Status, r.Ending.Signal, r.Ending.IsCut}
	for _, o := range r.Objects {
		funcs, end := make([]storedFunc, len(o.Funcs)), 0
		for i, f := range o.Funcs {
			funcs[i], end = storedFunc{f.Offset - end, f.Size, f.Symbols, f.Main - i, f.IsWhole, f.IsMapped, f.Code, storeBlocks(f.Blocks)}, f.Offset+f.Size
		}
		s.Objects = append(s.Objects, storedObject{o.Name, o.Hash, o.Addr, funcs, o.Origin, o.Path})
	}
	var reached Address
	for i, ran := range r.Ranges {
		transfer := uint8(slices.Index(storedTransfers, ran.Transfer))
		s.Ranges[i] = storedRange{ran.Start.from(reached), ran.Size, ran.Instructions, ran.First, ran.Last, transfer, ran.IsBackward, ran.Target.from(ran.End()), ran.Count}
		reached = ran.Target
	}
	return s
}

// restored undoes [Recording.stored]. The result is not yet checked.
func (s *storedRecording) restored() *Recording {
	r := &Recording{Architecture: s.Architecture, Program: s.Program, Ranges: make([]Range, len(s.Ranges))}
	r.Ending = Ending{Status: s.Status, Signal: s.Signal, IsCut: s.IsCut}
	for _, o := range s.Objects {
		funcs, end := make([]binary.Func, len(o.Funcs)), 0
		for i, f := range o.Funcs {
			funcs[i] = binary.Func{
				Offset: end + f.Offset, Size: f.Size, Symbols: f.Symbols, Main: i + f.Main,
				IsWhole: f.IsWhole, IsMapped: f.IsMapped, Code: f.Code, Blocks: restoreBlocks(f.Blocks),
			}
			end = funcs[i].Offset + f.Size
		}
		r.Objects = append(r.Objects, binary.Object{Name: o.Name, Path: o.Path, Hash: o.Hash, Addr: o.Addr, Origin: o.Origin, Funcs: funcs})
	}
	var reached Address
	for i, in := range s.Ranges {
		ran := Range{
			Start: reached.plus(in.Start), Size: in.Size, Instructions: in.Instructions, First: in.First, Last: in.Last,
			Transfer: cfg.Return + 1, IsBackward: in.IsBackward, Count: in.Count,
		}
		if int(in.Transfer) < len(storedTransfers) { // or else the check refuses it
			ran.Transfer = storedTransfers[in.Transfer]
		}
		ran.Target = ran.End().plus(in.Target)
		r.Ranges[i], reached = ran, ran.Target
	}
	return r
}

func storeBlocks(blocks binary.Blocks) (stored []storedBlock) {
	for i, b := range blocks {
		stored = append(stored, storedBlock{b.Offset, b.Size, b.ID, b.IsPad, nil})
		for _, to := range b.Successors {
			stored[i].Successors = append(stored[i].Successors, blocks[to].ID)
		}
	}
	return stored
}

func restoreBlocks(stored []storedBlock) (blocks binary.Blocks) {
	index := map[int]int{}
	for i, b := range stored {
		index[b.ID] = i
	}
	for i, b := range stored {
		blocks = append(blocks, binary.Block{Offset: b.Offset, Size: b.Size, ID: b.ID, IsPad: b.IsPad})
		for _, id := range b.Successors {
			blocks[i].Successors = append(blocks[i].Successors, index[id])
		}
	}
	return blocks
}

func (a Address) plus(d storedAddress) Address {
	return Address{a.Object + d.Object, a.Offset + d.Offset}
}
func (a Address) from(b Address) storedAddress {
	return storedAddress{a.Object - b.Object, a.Offset - b.Offset}
}
