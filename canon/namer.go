package canon

import (
	"strconv"

	"github.com/tracesched/tracesched/ir"
)

// A namer makes names that a procedure does not use for anything.
type namer struct {
	body  []ir.Stm
	extra []string
	used  map[string]bool // filled when the first name is asked for
	count int
}

func newNamer(body []ir.Stm, extra []string) *namer { return &namer{body: body, extra: extra} }

func (n *namer) take(name string) bool {
	if n.used == nil {
		n.collect()
	}
	if n.used[name] {
		return false
	}
	n.used[name] = true
	return true
}

func (n *namer) collect() {
	n.used = map[string]bool{}
	for _, name := range n.extra {
		n.used[name] = true
	}
	ir.Walk(&ir.Seq{Stms: n.body}, func(node ir.Node) {
		switch node := node.(type) {
		case *ir.Temp:
			n.used[node.Name] = true
		case *ir.Name:
			n.used[node.Name] = true
		case *ir.Label:
			n.used[node.Name] = true
		case ir.Stm:
			// A fragment may jump to labels that it does not define.
			for _, target := range ir.Targets(node) {
				n.used[target] = true
			}
		}
	})
}

// fresh returns prefix with a number after it.
func (n *namer) fresh(prefix string) string {
	for {
		n.count++
		if name := prefix + strconv.Itoa(n.count); n.take(name) {
			return name
		}
	}
}

// prefer returns name itself if that is free.
func (n *namer) prefer(name string) string {
	if n.take(name) {
		return name
	}
	return n.fresh(name)
}
