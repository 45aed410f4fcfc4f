package rewrite

import (
	"sort"

	"github.com/tracesched/tracesched/internal/binary/unwind"
)

// A fragment is new code of one function that stands together. It has unwind tables and a symbol of its own.
type fragment struct {
	f          *function
	start, end int
	rows       []unwind.Row
	sites      []unwind.CallSite // each runs up to the next
	isListed   []bool            // by site: the old table covers it
}

// describe notes that the new code from an address on unwinds as the old code does at another.
func (g *fragment) describe(addr, old int) {
	if rows := g.f.rows; rows != nil {
		state := rows[sort.Search(len(rows), func(i int) bool { return rows[i].Addr > old })-1].State
		if g.rows == nil {
			g.rows = []unwind.Row{{Addr: g.start, State: state}}
		} else if g.rows[len(g.rows)-1].State != state {
			g.rows = append(g.rows, unwind.Row{Addr: addr, State: state})
		}
	}
	if g.f.lsda == nil {
		return
	}
	sites, site := g.f.lsda.Sites, unwind.CallSite{Start: addr}
	i := sort.Search(len(sites), func(i int) bool { return sites[i].End > old })
	isListed := i < len(sites) && sites[i].Start <= old
	if isListed {
		site.Pad, site.Action = sites[i].Pad, sites[i].Action
	}
	if last := len(g.sites) - 1; last < 0 || g.isListed[last] != isListed || g.sites[last].Pad != site.Pad || g.sites[last].Action != site.Action {
		g.sites, g.isListed = append(g.sites, site), append(g.isListed, isListed)
	}
}

// callSites returns the fragment's, with their pads in the new code.
func (w *writer) callSites(g *fragment) (sites []unwind.CallSite) {
	for i, site := range g.sites {
		if site.End, site.Pad = g.end, w.place(site.Pad); i+1 < len(g.sites) {
			site.End = g.sites[i+1].Start
		}
		if g.isListed[i] {
			sites = append(sites, site)
		}
	}
	return sites
}

// writeFrames returns the tables for the old code and the new, from an address on.
func (w *writer) writeFrames(addr int) (exceptions, frames, index unwind.Section) {
	exceptions.Addr = addr
	lsdas := make([]int, len(w.fragments))
	for i, g := range w.fragments {
		if g.f.lsda != nil {
			lsdas[i] = g.f.lsda.Write(&exceptions, w.callSites(g), g.start, max(1, w.Origin-1))
		}
	}
	table := w.frames.Extend(alignUp(exceptions.End(), wordSize))
	for i, g := range w.fragments {
		if g.rows != nil {
			table.Add(g.f.fde, g.rows, g.end, lsdas[i])
		}
	}
	index = table.Finish()
	return exceptions, table.Section, index
}
