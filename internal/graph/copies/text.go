package copies

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/cfg"
)

// Format writes a graph's copies as words: "7=3" makes block 7 a copy of block 3,
// and "2>7" sends block 2's edge there. Every other edge leads to an original.
func Format(g *cfg.Graph) string {
	var words []string
	for nth, origin := range g.Origins {
		words = append(words, fmt.Sprintf("%d=%d", g.Originals()+nth, origin))
	}
	for _, edge := range g.Edges {
		if edge.To >= g.Originals() {
			words = append(words, fmt.Sprintf("%d>%d", edge.From, edge.To))
		}
	}
	return strings.Join(words, " ")
}

// maxEdges refuses text that copies a huge switch many times over.
const maxEdges = 1 << 24

// Parse reads what [Format] wrote, for the graph without copies.
func Parse(g *cfg.Graph, text string) (*cfg.Expansion, error) {
	x, edges := cfg.NewExpansion(g), 0
	var redirects []cfg.Edge
	for word := range strings.FieldsSeq(text) {
		at := strings.IndexAny(word, "=>")
		left, leftErr := strconv.Atoi(word[:max(at, 0)])
		right, rightErr := strconv.Atoi(word[at+1:])
		switch {
		case leftErr != nil || rightErr != nil || min(left, right) < 0:
			return nil, fmt.Errorf("copies: %.40q is neither COPY=BLOCK nor FROM>COPY", word)
		case word[at] == '>':
			redirects = append(redirects, cfg.Edge{From: left, To: right})
		case left != x.Blocks() || right >= len(g.Blocks):
			return nil, fmt.Errorf("copies: %s: the next copy is block %d, of one from 0 to %d", word, x.Blocks(), len(g.Blocks)-1)
		default:
			if edges += len(g.Out(right)); edges > maxEdges {
				return nil, fmt.Errorf("copies: they have more than the limit of %d edges", maxEdges)
			}
			x.Copy(right)
		}
	}
	for _, r := range redirects {
		if !redirect(x, r) {
			return nil, fmt.Errorf("copies: %d>%d: there is no such edge to redirect", r.From, r.To)
		}
	}
	_, err := g.Expand(x)
	return x, err
}

func redirect(x *cfg.Expansion, r cfg.Edge) bool {
	if max(r.From, r.To) >= x.Blocks() || len(x.Out(r.From)) > 2 {
		return false
	}
	for _, e := range x.Out(r.From) {
		if x.Edge(e).To == x.Origin(r.To) {
			x.Redirect(e, r.To)
			return true
		}
	}
	return false
}
