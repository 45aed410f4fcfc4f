package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// Code is most of a page's bytes, so what is listed of a function is capped.
const maxListedBlocks, maxListedLines, maxLineRunes = 400, 40, 200

// A listing is a block's code and its source. Both are empty if the block is too cold.
type listing [2]string

func listings(d result.Detail, f int, blocks []int) []listing {
	if d.Listings == nil {
		return nil
	}
	runs := d.Measured[f].Blocks
	hottest := slices.SortedStableFunc(slices.Values(blocks), func(a, b int) int { return cmp.Compare(runs[b], runs[a]) })
	hottest = hottest[:min(len(hottest), maxListedBlocks)]
	all, index := make([]listing, len(blocks)), indexOf(blocks, len(runs))
	for i, l := range d.Listings(f, hottest) {
		all[index[hottest[i]]] = listing{abridged(l.Code), abridged(l.Source)}
	}
	return all
}

// abridged keeps the last line, which says where the block leads.
func abridged(lines []string) string {
	if over := len(lines) - maxListedLines; over > 0 {
		lines = slices.Replace(lines, maxListedLines-2, len(lines)-1, fmt.Sprintf("⋯ %d lines", over+1))
	}
	for i, line := range lines {
		if runes := []rune(line); len(runes) > maxLineRunes {
			lines[i] = string(runes[:maxLineRunes]) + "…"
		}
	}
	return strings.Join(lines, "\n")
}
