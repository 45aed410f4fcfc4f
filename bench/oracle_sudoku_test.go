package bench_test

import (
	"bytes"
	"fmt"
	"strings"
)

// sudokuOracle fills the cells in reading order.
func sudokuOracle(input string) string {
	var out strings.Builder
	for puzzle := range strings.FieldsSeq(input) {
		grid := []byte(puzzle)
		clashes := func(i int) bool {
			row, column := i/9, i%9
			for k := range 9 {
				for _, j := range [...]int{row*9 + k, k*9 + column, (row/3*3+k/3)*9 + column/3*3 + k%3} {
					if j != i && grid[j] == grid[i] {
						return true
					}
				}
			}
			return false
		}
		var solutions []string
		var fill func()
		fill = func() {
			i := bytes.IndexByte(grid, '.')
			if i < 0 {
				solutions = append(solutions, string(grid))
				return
			}
			for grid[i] = '1'; grid[i] <= '9'; grid[i]++ {
				if !clashes(i) {
					fill()
				}
			}
			grid[i] = '.'
		}
		sound := true
		for i := range grid {
			sound = sound && (grid[i] == '.' || !clashes(i))
		}
		if sound {
			fill()
		}
		fmt.Fprintln(&out, "solutions", len(solutions))
		if len(solutions) == 1 {
			fmt.Fprintln(&out, solutions[0])
		}
	}
	return out.String()
}
