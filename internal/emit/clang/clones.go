package clang

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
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
