package main

import "fmt"

type node struct{ value int }

//go:noinline
func read(n *node, x int) (result int) {
	defer func() {
		if recover() != nil {
			result = -1
		}
	}()
	return x*3 + n.value
}

func main() {
	sum, recovered := 0, 0
	for i := 0; i < 1000; i++ {
		var n *node
		if i%10 != 0 {
			n = &node{i}
		}
		if v := read(n, i); v < 0 {
			recovered++
		} else {
			sum += v
		}
	}
	fmt.Println(sum, recovered)
}
