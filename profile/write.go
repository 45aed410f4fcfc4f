package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tracesched/tracesched/cfg"
)

type functionJSON struct {
	Name   string      `json:"name"`
	Blocks []blockJSON `json:"blocks"`
	Edges  [][3]int64  `json:"edges"`
	Calls  [][3]any    `json:"calls,omitempty"` // block, callee, count
}

type blockJSON struct {
	Size     int    `json:"size"`
	Count    int64  `json:"count"`
	Label    string `json:"label,omitempty"`
	ID       *int   `json:"id,omitempty"`
	Indirect bool   `json:"indirect,omitempty"`
	Pad      bool   `json:"pad,omitempty"`
}

// Write writes p and its counts in the form that [Read] reads. The format has
// no place for p.JumpSize.
func Write(w io.Writer, p *cfg.Program, counts cfg.Profile) error {
	if err := checkCounts(p, counts); err != nil {
		return err
	}
	for _, g := range p.Funcs {
		if err := checkWritable(g); err != nil {
			return fmt.Errorf("function %q: %w", g.Name, err)
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for f, g := range p.Funcs {
		if err := encoder.Encode(toJSON(g, counts[f])); err != nil {
			return err
		}
	}
	return nil
}

// checkCounts reports counts that were made for another program.
func checkCounts(p *cfg.Program, counts cfg.Profile) error {
	if len(counts) != len(p.Funcs) {
		return fmt.Errorf("there are counts for %d functions, not %d", len(counts), len(p.Funcs))
	}
	for f, g := range p.Funcs {
		if c := counts[f]; c == nil || len(c.Blocks) != len(g.Blocks) || len(c.Edges) != len(g.Edges) || len(c.Unwinds) != len(g.Unwinds) {
			return fmt.Errorf("function %q: the counts do not match the graph", g.Name)
		}
	}
	return nil
}

// checkWritable reports a graph that would be read back as a different one.
func checkWritable(g *cfg.Graph) error {
	if !utf8.ValidString(g.Name) {
		return errors.New("the name is not UTF-8")
	}
	for _, e := range g.Edges {
		if g.Blocks[e.To].Pad {
			return fmt.Errorf("edge %d -> %d enters a landing pad, but is not an unwind", e.From, e.To)
		}
	}
	for _, e := range g.Unwinds {
		if !g.Blocks[e.To].Pad {
			return fmt.Errorf("unwind %d -> %d does not enter a landing pad", e.From, e.To)
		}
	}
	return nil
}

func toJSON(g *cfg.Graph, counts *cfg.Counts) functionJSON {
	f := functionJSON{Name: g.Name, Blocks: make([]blockJSON, len(g.Blocks)), Edges: make([][3]int64, 0, len(g.Edges)+len(g.Unwinds))}
	for i, b := range g.Blocks {
		f.Blocks[i] = blockJSON{Size: b.Size, Count: counts.Blocks[i], Label: b.Label, Indirect: b.Indirect, Pad: b.Pad}
		if b.HasID {
			f.Blocks[i].ID = &g.Blocks[i].ID
		}
	}
	for i, e := range g.Edges {
		f.Edges = append(f.Edges, [3]int64{int64(e.From), int64(e.To), counts.Edges[i]})
	}
	for i, e := range g.Unwinds {
		f.Edges = append(f.Edges, [3]int64{int64(e.From), int64(e.To), counts.Unwinds[i]})
	}
	for _, c := range counts.Calls {
		f.Calls = append(f.Calls, [3]any{c.Block, c.Callee, c.Count})
	}
	return f
}
