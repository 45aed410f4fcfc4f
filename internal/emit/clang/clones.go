package clang

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// clones are a function's copies in clang's terms.
type clones struct {
	paths    [][]int // of IDs
	versions []int   // by block
}

func clonesOf(g *cfg.Graph) (c clones, err error) {
	if len(g.Origins) == 0 {
		return c, nil
	}
	c.paths, err = PathsOf(g)
	for _, path := range c.paths {
		for i, b := range path {
			path[i] = g.Blocks[b].ID
		}
	}
	c.versions = versions(g)
	return c, err
}

// versions numbers each block's copies from 1, as clang does.
func versions(g *cfg.Graph) []int {
	all, made := make([]int, len(g.Blocks)), map[int]int{}
	for nth, origin := range g.Origins {
		made[origin]++
		all[g.Originals()+nth] = made[origin]
	}
	return all
}

func (c clones) versionsOf(blocks []int) (own []int) {
	for i := 0; c.versions != nil && i < len(blocks); i++ {
		own = append(own, c.versions[blocks[i]])
	}
	return own
}

func (c clones) appendPaths(list []byte) []byte {
	for _, path := range c.paths {
		list = append(list, 'p')
		for _, id := range path {
			list = fmt.Appendf(list, " %d", id)
		}
		list = append(list, '\n')
	}
	return list
}

type blockName struct{ id, version int }

func indexBlocks(g *cfg.Graph) map[blockName]int {
	index := make(map[blockName]int, len(g.Blocks))
	for b, version := range versions(g) {
		index[blockName{g.Blocks[b].ID, version}] = b
	}
	return index
}

// Copies returns those that clang will make for the pieces, in a recording of the binary as it was before.
func Copies(pieces []Piece, funcs []binary.Func, p *cfg.Program) ([]*cfg.Expansion, error) {
	index, expansions := indexSymbols(funcs), make([]*cfg.Expansion, len(p.Funcs))
	for _, piece := range pieces {
		f, known := index[piece.Symbol]
		if !known || piece.Paths == nil || expansions[f] != nil || !Knows(p.Funcs[f]) {
			continue
		}
		blockOf := indexBlocks(p.Funcs[f])
		expansions[f] = cfg.NewExpansion(p.Funcs[f])
		for _, ids := range piece.Paths {
			path := make([]int, len(ids))
			for i, id := range ids {
				path[i] = blockOf[blockName{id: id}]
			}
			if !copyPath(expansions[f], path) {
				return nil, fmt.Errorf("%s has no path %v to copy", piece.Symbol, ids)
			}
		}
	}
	return expansions, nil
}
