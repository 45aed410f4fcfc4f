package bench_test

import (
	"cmp"
	"slices"
)

func quicksortOracle(input string) string {
	t := newTask(input)
	for n := t.read(); n > 0; n = t.read() {
		span, shape := t.read(), t.read()
		values := make([]int64, n)
		for i := range n {
			switch shape {
			case 0:
				values[i] = t.random(span)
			case 1:
				values[i] = i + t.random(span)
			default:
				values[i] = min(i, n-i)
			}
		}
		slices.Sort(values)
		t.showCount("distinct", len(slices.Compact(slices.Clone(values))))
		t.show("median", values[n/2])
		t.show("checksum", checksum(values))
	}
	return t.String()
}

func mergesortOracle(input string) string {
	type record struct {
		id, age, score int64
		name           string
	}
	orders := map[int64]func(x, y record) int{
		1: func(x, y record) int { return cmp.Compare(x.age, y.age) },
		2: func(x, y record) int { return cmp.Compare(y.score, x.score) },
		3: func(x, y record) int { return cmp.Compare(x.name, y.name) },
	}
	t := newTask(input)
	var records []record
	for id := range t.read() {
		r := record{id: id, age: 18 + t.random(60), score: t.random(10000)}
		for range 2 + t.random(6) {
			r.name += string(rune('a' + t.random(5)))
		}
		records = append(records, r)
	}
	for key := t.read(); key != 0; key = t.read() {
		slices.SortStableFunc(records, orders[key])
		var ids []int64
		ties := 0
		for i, r := range records {
			ids = append(ids, r.id)
			if i > 0 && orders[key](records[i-1], r) == 0 {
				ties++
			}
		}
		t.show("first", ids[0])
		t.showCount("ties", ties)
		t.show("checksum", checksum(ids))
	}
	return t.String()
}

func hashtableOracle(input string) string {
	t := newTask(input)
	table := map[int64]int64{}
	for operations := t.read(); operations > 0; operations = t.read() {
		keys, adds, removes := t.read(), t.read(), t.read()
		var found, removed, total, sum int64
		for range operations {
			key, choice := t.random(keys)+1, t.random(100)
			value, present := table[key]
			switch {
			case choice < adds:
				table[key] += t.random(1000)
			case present && choice < adds+removes:
				delete(table, key)
				removed++
			case present:
				found++
				total += value
			}
		}
		for key, value := range table {
			sum += key * value
		}
		t.show("found", found)
		t.show("removed", removed)
		t.show("total", total)
		t.showCount("size", len(table))
		t.show("checksum", sum)
	}
	return t.String()
}

func queensOracle(input string) string {
	t := newTask(input)
	for n := t.read(); n > 0; n = t.read() {
		holes := map[[2]int64]bool{}
		for range t.read() {
			holes[[2]int64{t.random(n), t.random(n)}] = true
		}
		// Boards grow a row at a time, which keeps them in dictionary order.
		boards := [][]int64{nil}
		for row := range n {
			var longer [][]int64
			for _, board := range boards {
				for column := range n {
					if !holes[[2]int64{row, column}] && !attacked(board, column) {
						longer = append(longer, append(slices.Clone(board), column))
					}
				}
			}
			boards = longer
		}
		t.showCount("solutions", len(boards))
		t.showCount("leaders", len(slices.DeleteFunc(slices.Clone(boards), hasEarlierImage)))
		t.show("checksum", checksum(slices.Concat(boards...)))
	}
	return t.String()
}

// attacked reports whether a queen of board attacks this column of the next row.
func attacked(board []int64, column int64) bool {
	for row, c := range board {
		if d := int64(len(board) - row); c == column || c == column-d || c == column+d {
			return true
		}
	}
	return false
}

// hasEarlierImage reports whether a rotation or reflection of board sorts before it.
func hasEarlierImage(board []int64) bool {
	image := board
	for range 4 {
		turned := make([]int64, len(board))
		for row, column := range image {
			turned[column] = int64(len(board) - 1 - row)
		}
		image = turned
		mirrored := slices.Clone(image)
		slices.Reverse(mirrored)
		if slices.Compare(image, board) < 0 || slices.Compare(mirrored, board) < 0 {
			return true
		}
	}
	return false
}

// dijkstraOracle uses the Bellman-Ford algorithm.
func dijkstraOracle(input string) string {
	type edge struct{ from, to, weight int64 }
	t := newTask(input)
	nodes, edges, heaviest := t.read(), make([]edge, t.read()), t.read()
	for i := range edges {
		edges[i] = edge{t.random(nodes), t.random(nodes), t.random(heaviest) + 1}
	}
	const unreached = 1 << 62
	for range t.read() {
		distance := slices.Repeat([]int64{unreached}, int(nodes))
		distance[t.random(nodes)] = 0
		for changed := true; changed; {
			changed = false
			for _, e := range edges {
				if d := distance[e.from] + e.weight; d < distance[e.to] {
					distance[e.to], changed = d, true
				}
			}
		}
		distance = slices.DeleteFunc(distance, func(d int64) bool { return d == unreached })
		t.showCount("reached", len(distance))
		t.show("farthest", slices.Max(distance))
		t.show("checksum", checksum(distance))
	}
	return t.String()
}
