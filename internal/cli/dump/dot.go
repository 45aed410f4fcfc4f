// Package dump draws programs for people: graphs and trees for Graphviz, and
// activation records as text.
package dump

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/ir"
)

// Graphviz reads backslash sequences and HTML entities even inside quotes.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\l`, "\r", "")

func dotString(text string) string {
	// Graphviz copies control characters into SVG, where they are illegal.
	return `"` + report.Printable(dotEscaper.Replace(text)) + `"`
}

// Graphs is a program's control-flow graphs, with whatever is known of them.
type Graphs struct {
	Program *cfg.Program
	Counts  cfg.Profile                 // optional
	Layout  cfg.Layout                  // optional: numbers the blocks by place, and makes fall-throughs bold
	Code    func(f, block int) []ir.Stm // optional
}

// WriteDOT draws each wanted function as a cluster.
func (d Graphs) WriteDOT(w io.Writer, wanted Selection) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "digraph program {\n  node [shape=box, fontname=monospace];")
	orders := d.Layout.Orders(d.Program)
	for f, g := range d.Program.Funcs {
		if !wanted.Has(g.Name) {
			continue
		}
		fmt.Fprintf(out, "  subgraph cluster_%d {\n    label=%s;\n", f, dotString(g.Name))
		place := map[int]int{}
		for i, b := range orders[f] {
			place[b] = i
		}
		for b, block := range g.Blocks {
			text := fmt.Sprintf("%s: %d bytes", g.BlockName(b), block.Size)
			if d.Layout != nil {
				text += fmt.Sprintf(", place %d", place[b])
			}
			if d.Code != nil {
				for _, s := range d.Code(f, b) {
					text += "\n  " + ir.Format(s)
				}
			}
			fmt.Fprintf(out, "    f%db%d [label=%s];\n", f, b, dotString(text+"\n"))
		}
		for e, edge := range g.Edges {
			label, style := "", "solid"
			if d.Counts != nil {
				label = fmt.Sprint(d.Counts[f].Edges[e])
			}
			if d.Layout != nil && g.CanFallThrough(e) && place[edge.To] == place[edge.From]+1 {
				style = "bold"
			}
			fmt.Fprintf(out, "    f%db%d -> f%db%d [label=%s, style=%s];\n", f, edge.From, f, edge.To, dotString(label), style)
		}
		fmt.Fprintln(out, "  }")
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// WriteTreesDOT draws each procedure's statements as trees.
func WriteTreesDOT(w io.Writer, p *ir.Program) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "digraph program {\n  ordering=out;\n  node [shape=plaintext, fontname=monospace];")
	count := 0
	add := func(label string) int {
		count++
		fmt.Fprintf(out, "  n%d [label=%s];\n", count, dotString(label))
		return count
	}
	var draw func(parent int, n ir.Node)
	draw = func(parent int, n ir.Node) {
		id := add(ir.Describe(n))
		fmt.Fprintf(out, "  n%d -> n%d;\n", parent, id)
		ir.Children(n, func(child ir.Node) { draw(id, child) })
	}
	for _, proc := range p.Procs {
		root := add("PROC " + proc.Name)
		for _, s := range proc.Body {
			draw(root, s)
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}
