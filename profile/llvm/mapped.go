package llvm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/binary/addrmap"
)

func newFunction(m *addrmap.Function) (*function, error) {
	f := &function{}
	byID := map[uint32][]int{}
	for _, r := range m.Ranges {
		for i, b := range r.Blocks {
			byID[b.ID] = append(byID[b.ID], len(f.blocks))
			f.hasCopies = f.hasCopies || len(byID[b.ID]) > 1
			start := r.Base + uint64(b.Offset)
			f.blocks = append(f.blocks, block{
				span: span{start, start + uint64(b.Size)}, id: int(b.ID), last: i == len(r.Blocks)-1,
				pad: b.IsEHPad, indirect: b.HasIndirectBranch, mayFall: b.CanFallThrough,
			})
		}
	}
	if len(f.blocks) == 0 {
		return nil, errors.New("it has no blocks")
	}
	if len(m.PGO.Blocks) == 0 {
		return f, nil
	}
	if len(m.PGO.Blocks) != len(f.blocks) {
		return nil, fmt.Errorf("it has %d blocks, but PGO data for %d", len(f.blocks), len(m.PGO.Blocks))
	}
	f.hasSuccessors = m.PGO.Blocks[0].Successors != nil
	if f.hasEstimates = f.hasSuccessors && m.PGO.Blocks[0].Frequency != nil && m.PGO.FuncEntryCount != nil; f.hasEstimates {
		f.entryCount = *m.PGO.FuncEntryCount
	}
	for i, data := range m.PGO.Blocks {
		from := &f.blocks[i]
		if data.Frequency != nil {
			from.frequency = *data.Frequency
		}
		for _, s := range data.Successors {
			copies, ok := byID[s.ID]
			if !ok {
				return nil, fmt.Errorf("block %d leads to block %d, which does not exist", from.id, s.ID)
			}
			to := f.likelyCopy(i, copies)
			if known := slices.IndexFunc(from.successors, func(s successor) bool { return s.block == to }); known >= 0 {
				from.successors[known].probability += uint64(s.Probability)
			} else {
				from.successors = append(from.successors, successor{to, uint64(s.Probability)})
			}
		}
	}
	return f, nil
}
