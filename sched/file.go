package sched

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/graph/copies"
)

// File returns the scheduler that takes orders from the function and order
// columns of a CSV. An order lists all blocks, by number or else by label. Only
// a function that never ran, or has one block, may be missing. A copies
// column, as -per-function writes it, gives the copies that the order places.
// No column gives inlined or promoted calls, so an order with those is refused,
// unless the same +inline and +promote make them again.
func File() Scheduler {
	files := &orderFiles{byPath: map[string]*orderFile{}}
	return Scheduler{
		Name: "file", Doc: "orders made elsewhere, from a CSV",
		Params: []Param{
			{Name: "path", Doc: "a CSV with the columns function and order", Required: true},
			{Name: "sched", Doc: "use only the rows with this in their sched column; a space stands for a +"},
			{Name: "program", Doc: "use only the rows with this in their program column"},
		},
		Copy: func(in *ProgramInput) ([]*cfg.Expansion, error) {
			if _, hasPath := in.Params["path"]; !hasPath { // a wrapper with parameters of its own uses only Func
				return nil, nil
			}
			rows, err := files.read(in.Params.Text("path"))
			expansions := make([]*cfg.Expansion, len(in.Program.Funcs))
			for f := 0; f < len(expansions) && err == nil; f++ {
				g := in.Program.Funcs[f]
				expansions[f], err = listedCopies(g, chosenRows(in.Params, rows[g.Name]))
			}
			return expansions, err
		},
		Func: func(in *FuncInput) ([]cfg.Trace, error) {
			rows, err := files.read(in.Params.Text("path"))
			if err != nil {
				return nil, err
			}
			return listedOrder(in, rows[in.Graph.Name])
		},
	}
}

type orderRow struct{ place, program, sched, order, copies string }

func chosenRows(params Params, rows []orderRow) []orderRow {
	program, sched := params.Text("program"), params.Text("sched")
	return slices.DeleteFunc(slices.Clone(rows), func(row orderRow) bool {
		return program != "" && row.program != program || sched != "" && row.sched != sched && strings.ReplaceAll(row.sched, "+", " ") != sched
	})
}

func listedCopies(g *cfg.Graph, rows []orderRow) (x *cfg.Expansion, err error) {
	for _, row := range rows {
		if !slices.Equal(strings.Fields(row.copies), strings.Fields(rows[0].copies)) {
			return nil, fmt.Errorf("function %s: %s: the copies differ from those at %s: choose rows with +sched= or +program=", g.Name, row.place, rows[0].place)
		}
	}
	if len(rows) > 0 && rows[0].copies != "" {
		if x, err = copies.Parse(g, rows[0].copies); err != nil {
			return nil, fmt.Errorf("function %s: %s: %w%s", g.Name, rows[0].place, err, splicesHint(g, rows[0]))
		}
	}
	return x, nil
}

func listedOrder(in *FuncInput, rows []orderRow) ([]cfg.Trace, error) {
	var order []int
	var place string
	for _, row := range chosenRows(in.Params, rows) {
		listed, err := parseOrder(in.Graph, row.order)
		if err != nil {
			return nil, fmt.Errorf("%s: %w%s", row.place, err, splicesHint(in.Graph, row))
		}
		if order != nil && !slices.Equal(order, listed) {
			return nil, fmt.Errorf("%s: the order differs from that at %s: choose rows with +sched= or +program=", row.place, place)
		}
		order, place = listed, row.place
	}
	switch {
	case order != nil:
		return Traces(in.Graph, order), nil
	case len(in.Graph.Blocks) == 1 || neverRan(in.Counts):
		return givenOrder(in)
	case len(rows) > 0:
		return nil, fmt.Errorf("it ran, but %s gives no order for it under that +sched and +program; a space in +sched stands for a +", in.Params.Text("path"))
	}
	return nil, fmt.Errorf("it ran, but %s gives no order for it", in.Params.Text("path"))
}

// splicesHint explains a row that does not fit machine code, if it is for another number of blocks. Every splice adds some.
func splicesHint(g *cfg.Graph, row orderRow) string {
	originals := len(strings.Fields(row.order)) - strings.Count(row.copies, "=")
	if len(g.Joints) > 0 && originals > g.Originals() || len(g.Splices) > 0 && originals != g.Originals() {
		return "; a CSV does not hold inlined or promoted calls, so file needs the +inline, +promote and training that made the order"
	}
	return ""
}

func parseOrder(g *cfg.Graph, text string) (order []int, err error) {
	labelled := make(map[string]int, len(g.Blocks))
	for b, block := range g.Blocks {
		if _, taken := labelled[block.Label]; taken {
			b = cfg.None
		}
		labelled[block.Label] = b
	}
	for word := range strings.FieldsSeq(text) {
		b, err := strconv.Atoi(word)
		if err != nil {
			known := false
			if b, known = labelled[word]; !known || b == cfg.None {
				return nil, fmt.Errorf("%.40q is not a block's number, nor the label of exactly one block", word)
			}
		}
		order = append(order, b)
	}
	return order, g.CheckOrder(order)
}

// orderFiles reads a file once for all functions, and again only if it changes.
type orderFiles struct {
	sync.Mutex
	byPath map[string]*orderFile
}

type orderFile struct {
	info os.FileInfo
	rows map[string][]orderRow // by function
	err  error
}

func (files *orderFiles) read(path string) (map[string][]orderRow, error) {
	files.Lock()
	defer files.Unlock()
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	f := files.byPath[path]
	if f == nil || info.Mode().IsRegular() && (!os.SameFile(info, f.info) || info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime())) {
		f = &orderFile{info: info}
		f.rows, f.err = readOrders(path)
		files.byPath[path] = f
	}
	return f.rows, f.err
}

func readOrders(path string) (map[string][]orderRow, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table, err := csvfile.Open(path, file, "function", "order")
	if err != nil {
		return nil, err
	}
	rows := map[string][]orderRow{}
	return rows, table.Each(func(place string, cells []string) error {
		cell := func(column string) string {
			if i := slices.Index(table.Columns, column); i >= 0 {
				return csvfile.Unguard(strings.TrimSpace(cells[i]))
			}
			return ""
		}
		rows[cell("function")] = append(rows[cell("function")], orderRow{place, cell("program"), cell("sched"), cell("order"), cell("copies")})
		return nil
	})
}
