package bench_test

import (
	"strconv"
	"strings"
)

func init() { oracles["life"] = lifeOracle }

// lehmer is the generator of life and nested: Tiger has no shifts.
func lehmer(seed int64) func(bound int64) int64 {
	return func(bound int64) int64 {
		seed = seed * 48271 % (1<<31 - 1)
		return seed % bound
	}
}

// lifeOracle has each live cell count itself among its neighbours' neighbours.
func lifeOracle(input string) string {
	type cell struct{ x, y int64 }
	t := newTask(input)
	random := lehmer(int64(t.seed))
	for width := t.read(); width > 0; width = t.read() {
		height, density, generations := t.read(), t.read(), t.read()
		rules := map[bool]string{false: strconv.FormatInt(t.read(), 10), true: strconv.FormatInt(t.read(), 10)}
		alive := map[cell]bool{}
		for i := range width * height {
			alive[cell{i % width, i / width}] = random(100) < density
		}
		changesTo := map[bool]int{}
		for range generations {
			neighbours := map[cell]int{}
			for c, lives := range alive {
				for d := range int64(9) {
					if lives && d != 4 {
						neighbours[cell{(c.x + width + d%3 - 1) % width, (c.y + height + d/3 - 1) % height}]++
					}
				}
			}
			for c, lives := range alive {
				alive[c] = strings.Contains(rules[lives], strconv.Itoa(neighbours[c]))
				if alive[c] != lives {
					changesTo[!lives]++
				}
			}
		}
		t.showCount("births", changesTo[true])
		t.showCount("deaths", changesTo[false])
		for y := range height {
			for x := range width {
				t.WriteByte(map[bool]byte{false: '.', true: '#'}[alive[cell{x, y}]])
			}
			t.WriteByte('\n')
		}
	}
	return t.String()
}
