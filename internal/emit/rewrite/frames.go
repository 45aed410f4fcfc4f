package rewrite

import (
	"github.com/tracesched/tracesched/internal/binary/unwind"
	"github.com/tracesched/tracesched/internal/graph/splice"
)

// A fragment is new code of one function that stands together. It has unwind tables and a symbol of its own.
type fragment struct {
	f          *function
	start, end int
	rows       []unwind.Row
	sites      []unwind.CallSite // each runs up to the next
	isListed   []bool            // by site: the old table covers it
}

// An unwinding is what the tables say of one place.
type unwinding struct {
	state    *unwind.State // nil if the function has none
	site     unwind.CallSite
	isListed bool
}

// unwinding returns how the code at an offset of a context's function unwinds.
func (w *writer) unwinding(c *splice.Context, offset int) unwinding {
	f := w.source(c)
	if c.Caller != nil {
		u := w.unwindingOfCaller(c)
		if c.HasSlot {
			u.state = f.fde.Joined(u.state, f.stateAt(offset))
		}
		return u
	}
	// An exception passes through code that took a tail call's place, since the function had ended.
	u := unwinding{state: f.stateAt(offset), isListed: true}
	if !c.IsInlined {
		u.site, u.isListed = f.siteAt(offset)
	}
	return u
}

// unwindingOfCaller returns the unwinding of the call which an inlined context stands for.
func (w *writer) unwindingOfCaller(c *splice.Context) unwinding {
	return w.unwinding(c.Caller, w.source(c.Caller).code.Joints[c.Call].Offset)
}

// unwindingBefore returns the unwinding at the start of a piece that is not code.
func (w *writer) unwindingBefore(piece *splice.Piece) unwinding {
	u := w.unwinding(piece.Context, w.stop(piece))
	switch {
	case piece.Op == splice.StoreReturn:
		u.state = u.state.Deeper(w.Set.ReturnSlot)
	case piece.Op == splice.Call && piece.Depth == 0 && piece.Next[0].Context != piece.Context: // the slot has been given back
		return w.unwindingOfCaller(piece.Context)
	}
	return u
}

// unwindingAfter returns the unwinding of a piece's last jumps.
func (w *writer) unwindingAfter(piece *splice.Piece) unwinding {
	switch {
	case piece.Op == splice.TakeSlot:
		return w.unwinding(piece.Next[0].Context, 0)
	case piece.Op == splice.GiveSlot, piece.Op == splice.Call && piece.Next[0].Context != piece.Context:
		return w.unwindingOfCaller(piece.Context)
	}
	return w.unwinding(piece.Context, w.stop(piece))
}

// describe notes how the new code unwinds from an address on.
func (w *writer) describe(addr int, u unwinding) {
	g := w.fragments[len(w.fragments)-1]
	if last := len(g.rows) - 1; u.state != nil && last < 0 {
		g.rows = []unwind.Row{{Addr: g.start, State: u.state}}
	} else if u.state != nil && g.rows[last].State != u.state {
		g.rows = append(g.rows, unwind.Row{Addr: addr, State: u.state})
	}
	last := len(g.sites) - 1
	if g.f.lsda != nil && (last < 0 || g.isListed[last] != u.isListed || g.sites[last].Pad != u.site.Pad || g.sites[last].Action != u.site.Action) {
		g.sites, g.isListed = append(g.sites, unwind.CallSite{Start: addr, Pad: u.site.Pad, Action: u.site.Action}), append(g.isListed, u.isListed)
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
