package bench_test

import (
	"fmt"
	"maps"
	"slices"
)

// btreeOracle keeps the store in a map, and a copy of it for each open transaction.
func btreeOracle(input string) string {
	t := newTask(input)
	t.read() // the size of a node changes no answer
	store := map[int64]int64{}
	var saved []map[int64]int64
	showKey := func(key int64) {
		if value, ok := store[key]; ok {
			fmt.Fprintln(t, key, "=", value)
		} else {
			t.WriteString("none\n")
		}
	}
	remove := func(keys ...int64) int {
		before := len(store)
		for _, key := range keys {
			delete(store, key)
		}
		return before - len(store)
	}
	for len(t.fields) > 0 {
		keys := slices.Sorted(maps.Keys(store))
		below := func(key int64) int {
			n, _ := slices.BinarySearch(keys, key)
			return n
		}
		readRange := func() []int64 {
			low := below(t.read())
			return keys[low:max(low, below(t.read()+1))]
		}
		showNth := func(n int) {
			if n < 0 || n >= len(keys) {
				t.WriteString("none\n")
			} else {
				showKey(keys[n])
			}
		}
		command := t.fields[0]
		t.fields = t.fields[1:]
		switch command {
		case "put":
			key := t.read()
			store[key] = t.read()
		case "get":
			showKey(t.read())
		case "del":
			t.showCount("deleted", remove(t.read()))
		case "rank":
			t.showCount("rank", below(t.read()))
		case "nth":
			showNth(int(t.read()))
		case "near":
			key := t.read()
			showNth(below(key+1) - 1)
			showNth(below(key))
		case "scan", "back":
			found := readRange()
			if command == "back" {
				slices.Reverse(found)
			}
			for _, key := range found {
				showKey(key)
			}
		case "stats":
			var values []int64
			var sum int64
			for _, key := range readRange() {
				values, sum = append(values, store[key]), sum+store[key]
			}
			t.showCount("count", len(values))
			if len(values) > 0 {
				t.show("sum", sum)
				t.show("least", slices.Min(values))
				t.show("greatest", slices.Max(values))
			}
		case "add":
			found, amount := readRange(), t.read()
			for _, key := range found {
				store[key] += amount
			}
		case "purge":
			t.showCount("purged", remove(readRange()...))
		case "mix":
			count, low, span, puts, dels := t.read(), t.read(), t.read(), t.read(), t.read()
			deleted, found := 0, 0
			for range count {
				key, dice := low+t.random(span), t.random(100)
				if dice < puts {
					store[key] = t.random(1000)
				} else if dice < puts+dels {
					deleted += remove(key)
				} else if _, ok := store[key]; ok {
					found++
				}
			}
			t.showCount("deleted", deleted)
			t.showCount("found", found)
		case "begin":
			saved = append(saved, maps.Clone(store))
		case "commit", "rollback":
			if len(saved) == 0 {
				t.WriteString("no transaction\n")
				continue
			}
			if command == "rollback" {
				store = saved[len(saved)-1]
			}
			saved = saved[:len(saved)-1]
		case "compact":
			t.read()
		case "check":
			var entries []int64
			for _, key := range keys {
				entries = append(entries, key, store[key])
			}
			t.showCount("keys", len(keys))
			t.show("checksum", checksum(entries))
		default:
			panic("unknown command " + command)
		}
	}
	return t.String()
}
