package bench_test

import "slices"

func init() { oracles["nested"] = nestedOracle }

// nestedOracle finds components by mutual reachability, and paths by relaxation.
func nestedOracle(input string) string {
	t := newTask(input)
	random := lehmer(int64(t.seed))
	for graphs := t.read(); graphs > 0; graphs = t.read() {
		nodes, edges, reach := t.read(), t.read(), t.read()
		var components, largest, crossings, pathNodes int
		for range graphs {
			targets := make([][]int64, nodes)
			for range edges {
				from := random(nodes)
				targets[from] = append(targets[from], (from+nodes+random(reach)-reach/3)%nodes)
			}
			leaders, sizes := strongComponents(targets), make([]int, nodes)
			for _, leader := range leaders {
				sizes[leader]++
			}
			var between [][2]int
			for from, leader := range leaders {
				if from == leader {
					components++
				}
				for _, to := range targets[from] {
					if leaders[to] != leader {
						between = append(between, [2]int{leader, leaders[to]})
					}
				}
			}
			weights := slices.Clone(sizes)
			for range nodes {
				for _, e := range between {
					weights[e[0]] = max(weights[e[0]], sizes[e[0]]+weights[e[1]])
				}
			}
			largest = max(largest, slices.Max(sizes))
			crossings += len(between)
			pathNodes += slices.Max(weights)
		}
		t.showCount("components", components)
		t.showCount("largest", largest)
		t.showCount("crossings", crossings)
		t.showCount("path nodes", pathNodes)
	}
	return t.String()
}

// strongComponents gives for each node the lowest node of its component.
func strongComponents(targets [][]int64) []int {
	reaches := make([][]bool, len(targets))
	var mark func(from int, to int64)
	mark = func(from int, to int64) {
		if !reaches[from][to] {
			reaches[from][to] = true
			for _, next := range targets[to] {
				mark(from, next)
			}
		}
	}
	leaders := make([]int, len(targets))
	for v := range targets {
		reaches[v] = make([]bool, len(targets))
		mark(v, int64(v))
		for !reaches[v][leaders[v]] || !reaches[leaders[v]][v] {
			leaders[v]++
		}
	}
	return leaders
}
