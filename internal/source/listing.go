package source

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/internal/files/textfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/ir"
)

func (s *Subject) listTrees() func(f int, blocks []int) []result.Listing {
	source := sync.OnceValue(s.File.lines)
	return func(f int, blocks []int) (all []result.Listing) {
		fn := canon.BasicBlocks(s.Program.Linear().Procs[f])
		for _, b := range blocks {
			all = append(all, s.listing(fn.Blocks[b], source))
		}
		return all
	}
}

func (s *Subject) listing(block canon.Block, source func() []string) (l result.Listing) {
	var lines, offsets []int32
	for _, stm := range append(slices.Clip(block.Body), block.End) {
		l.Code = append(l.Code, ir.Format(stm))
		// A jump may have been added, with the place of the label that follows.
		if _, isJump := stm.(*ir.Jump); isJump && len(block.Body) > 0 {
			continue
		}
		ir.Walk(stm, func(n ir.Node) {
			if at := n.Position(); at.Line > 0 {
				lines = append(lines, at.Line)
			} else if at.Col > 0 {
				offsets = append(offsets, at.Col)
			}
		})
	}
	if offsets != nil {
		l.Source = []string{fmt.Sprintf("bytes %#x to %#x of the module", slices.Min(offsets), slices.Max(offsets))}
	}
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		text := ""
		if int(line) <= len(source()) {
			text = strings.TrimSpace(source()[line-1])
		}
		l.Source = append(l.Source, fmt.Sprintf("%d: %s", line, text))
	}
	return l
}

// lines returns the text of a file that can be read again.
func (f File) lines() []string {
	if !f.IsRegular() {
		return nil
	}
	r, err := f.Open()
	if err != nil {
		return nil
	}
	defer r.Close()
	text, _ := textfile.ReadAll(r, maxFileBytes) // it has been read before, and numbers alone will do
	return strings.Split(lineBreaks.Replace(text), "\n")
}
