package clang

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/files/textfile"
)

// A list names blocks by number, and clang applies it to whatever has those numbers. So each function's line is followed by this comment.
const shapeComment = "# shape "

// Shape is a hash of a function's blocks and edges by their ids, which neither a layout nor its copies change.
func Shape(blocks binary.Blocks) string {
	var edges [][2]int
	for _, k := range blocks {
		edges = append(edges, [2]int{k.ID, -1})
		for _, to := range k.Successors {
			edges = append(edges, [2]int{k.ID, blocks[to].ID})
		}
	}
	slices.SortFunc(edges, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	hash := fnv.New64a()
	fmt.Fprint(hash, slices.Compact(edges))
	return fmt.Sprintf("%016x", hash.Sum64())
}

const maxListBytes, maxNamed = 1 << 30, 10

// Check returns how many functions a block list has, if the binary has each with the same shape.
func Check(name string, list io.Reader, file *binary.File, mapped []binary.Mapped) (funcs int, _ error) {
	text, err := textfile.ReadAll(list, maxListBytes)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	shapeAt, shapes := map[uint64]string{}, map[string]string{}
	for _, m := range mapped {
		shapeAt[uint64(m.Addr)] = Shape(m.Blocks)
	}
	for _, s := range binary.FuncSymbols(file.ELF) {
		shapes[s.Name] = shapeAt[s.Value]
	}
	var faults []string
	lines := append(strings.Split(text, "\n"), "")
	for i, line := range lines {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "f" {
			continue
		}
		next := lines[i+1+max(0, slices.IndexFunc(lines[i+1:], func(line string) bool { return strings.TrimSpace(line) != "" }))]
		listed, hasShape := strings.CutPrefix(strings.TrimSpace(next), shapeComment)
		switch funcs++; {
		case !hasShape:
			return 0, fmt.Errorf("%s:%d: the list does not say for which code it was made: export it again", name, i+1)
		case shapes[words[1]] == "":
			faults = append(faults, fmt.Sprintf("%s:%d: %s is gone", name, i+1, words[1]))
		case shapes[words[1]] != listed:
			faults = append(faults, fmt.Sprintf("%s:%d: %s has other blocks now", name, i+1, words[1]))
		}
	}
	if funcs == 0 {
		return 0, fmt.Errorf("%s: it lists no function: want the block list of export", name)
	} else if faults != nil {
		return 0, fmt.Errorf("%d of the %d functions of %s do not fit %s, and may get slower: export again, from a new recording or with -stale\n  %s",
			len(faults), funcs, name, file.Path, strings.Join(faults[:min(len(faults), maxNamed)], "\n  "))
	}
	return funcs, nil
}
