package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/result"
)

// Code is most of a page's bytes, so what is listed of a function is capped.
const maxListedBlocks, maxListedLines, maxLineRunes = 400, 40, 200

// A listing is a block's code and its source. Both are empty if the block is too cold.
type listing [2]string

// listings has one for each of some blocks. It asks list only for the hottest.
func listings(counts *cfg.Counts, blocks []int, list func(blocks []int) []result.Listing) []listing {
	runs := counts.Blocks
	hottest := slices.SortedStableFunc(slices.Values(blocks), func(a, b int) int { return cmp.Compare(runs[b], runs[a]) })
	hottest = hottest[:min(len(hottest), maxListedBlocks)]
	all, index := make([]listing, len(blocks)), indexOf(blocks, len(runs))
	for i, l := range list(hottest) {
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
