package frontend

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A fragment is blocks of one function that stay together.
type fragment struct {
	slots        cfg.Layout
	bytes        int
	pages, lines window.Set // its windows of the TLB, and of the L1 cache
	heat         int        // the number of windows in pages
}

// A TLB holds whole pages, but a window counts only the bytes that run. These are
// two guesses at the ratio: one byte in 4 or in 12 of a page runs. The model chooses.
var pageDensities = []int{4, 12}

// Each place is offered to the hottest fragments that are left: contenders for each unit of effort.
const contenders = 1024

// orders returns each layout with its fragments in an order that fills pages with code that runs at the same time.
func (s *search) orders(layouts []cfg.Layout) (all []cfg.Layout) {
	t := s.halves[searched]
	lines := window.Cut(s.Program, t, s.l1().bytes, sampledWindows)
	for _, density := range pageDensities {
		pages := window.Cut(s.Program, t, max(s.l1().bytes/density, s.CPU.ITLB.Entries*s.CPU.PageBytes/density), sampledWindows)
		for _, layout := range layouts {
			fragments, cold := s.describe(layout, pages, lines)
			all = append(all, inSections(s.fillPages(fragments, pages), cold))
		}
	}
	return all
}

// describe returns the fragments of the code that ran, and the rest.
func (s *search) describe(layout cfg.Layout, pages, lines window.Sample) (fragments []*fragment, cold cfg.Layout) {
	fragmentOf := make([][]int, len(s.Program.Funcs))
	for _, slots := range layout.Fragments() {
		f := slots[0].Func
		if slots[0].Section > 0 && slots[0].Section == layout[len(layout)-1].Section && !s.ran(slots) {
			cold = append(cold, slots...)
			continue
		} else if fragmentOf[f] == nil {
			fragmentOf[f] = slices.Repeat([]int{cfg.None}, len(s.Program.Funcs[f].Blocks))
		}
		p := &fragment{slots: slots, bytes: 1}
		for _, slot := range slots {
			fragmentOf[f][slot.Block], p.bytes = len(fragments), p.bytes+s.Program.Funcs[f].Blocks[slot.Block].Size
		}
		fragments = append(fragments, p)
	}
	groupOf := func(i uint32) int {
		if step := &s.Timeline.Steps[i]; fragmentOf[step.Func] != nil {
			return fragmentOf[step.Func][step.Block]
		}
		return cfg.None
	}
	byPage, byLine := pages.Sets(len(fragments), groupOf), lines.Sets(len(fragments), groupOf)
	for i, p := range fragments {
		p.pages, p.lines, p.heat = byPage[i], byLine[i], byPage[i].Len()
	}
	return fragments, cold
}

func (s *search) ran(slots cfg.Layout) bool {
	return slices.ContainsFunc(slots, func(slot cfg.Slot) bool { return s.Profile[slot.Func].Blocks[slot.Block] > 0 })
}

// fillPages starts each page with the hottest fragment that is left. Each next fragment is the one that
// wastes least for each of its bytes: it brings the page into windows that had no need of it, and
// takes up room in those where it does not run. It gains the windows in which it shares a line with
// the fragment before. Pieces that the sample missed keep their order, at the end.
func (s *search) fillPages(fragments []*fragment, pages window.Sample) (layout cfg.Layout) {
	waiting := slices.DeleteFunc(slices.Clone(fragments), func(p *fragment) bool { return p.heat == 0 })
	slices.SortStableFunc(waiting, func(a, b *fragment) int { return cmp.Compare(b.heat, a.heat) })
	isEntered, isPlaced := make([]bool, len(s.Program.Funcs)), map[*fragment]bool{}
	page, filled, previous := pages.NewSet(), 0, &fragment{}
	for len(waiting) > 0 {
		best, least, inUse := cfg.None, 0.0, page.Len()
		for i, p := range waiting[:min(len(waiting), contenders*s.Effort)] {
			if p.slots[0].Block != 0 && !isEntered[p.slots[0].Func] {
				continue
			}
			shared := p.pages.Shared(page)
			waste := float64(p.heat-shared)/float64(min(p.bytes, s.CPU.PageBytes)) + float64(inUse-shared)/float64(s.CPU.PageBytes)
			waste -= float64(p.lines.Shared(previous.lines)) / float64(s.CPU.PageBytes)
			if best == cfg.None || waste < least {
				best, least = i, waste
			}
			if inUse == 0 {
				break
			}
		}
		if best == cfg.None {
			break
		}
		previous = waiting[best]
		copy(waiting[1:], waiting[:best]) // only the contenders move, however many wait
		waiting = waiting[1:]
		layout, isEntered[previous.slots[0].Func], isPlaced[previous] = append(layout, previous.slots...), true, true
		if filled += previous.bytes; filled >= s.CPU.PageBytes {
			clear(page)
			filled %= s.CPU.PageBytes
		}
		page.Add(previous.pages)
	}
	for _, p := range fragments {
		if !isPlaced[p] {
			layout = append(layout, p.slots...)
		}
	}
	return layout
}
