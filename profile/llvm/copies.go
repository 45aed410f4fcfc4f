package llvm

// Copied names the functions in which clang copied blocks, as a block list's paths ask.
// The map gives a copy its original's id. So an edge that no run took may be drawn
// to the wrong copy, and a block list cannot name these functions' blocks.
func (b *Binary) Copied() (names []string) {
	for _, f := range b.funcs {
		if f.HasCopies {
			names = append(names, f.name)
		}
	}
	return names
}

// copiesReached returns a block's successors, with the copies that a run reached in place of the guesses.
func (f *function) copiesReached(b int, reached []int) (blocks []int) {
	if !f.HasCopies {
		return f.mappedSuccessors(b)
	}
	for _, guess := range f.mappedSuccessors(b) {
		known := len(blocks)
		for _, to := range reached {
			if f.Blocks[to].ID == f.Blocks[guess].ID {
				blocks = append(blocks, to)
			}
		}
		if len(blocks) == known {
			blocks = append(blocks, guess)
		}
	}
	return blocks
}
