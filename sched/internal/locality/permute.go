package locality

// A permuter searches among the orders of one span.
type permuter struct {
	*reorderer
	span
	costs [][]int64 // by place in the span, and by the set of that chunk's first line
	lines []int     // by place in the span: where its chunk starts
}

// permute slides each chunk through the span, and leaves it where the sum is lowest.
func (r *reorderer) permute(sp span) {
	p, sets := &permuter{reorderer: r, span: sp}, len(r.state)
	for i, line := sp.first, sp.line; i < sp.end; i++ {
		bySet := make([]int64, sets)
		for k := range r.row[i].lines {
			for set, misses := range r.gauge.costs[r.firstLine[i]+k] {
				bySet[(set+sets-k%sets)%sets] += int64(misses)
			}
		}
		for set, misses := range bySet {
			bySet[set] = r.price(misses, r.perAccess)
		}
		p.costs, p.lines, line = append(p.costs, bySet), append(p.lines, line), line+r.row[i].lines
	}
	for gained := true; gained; {
		gained = false
		for i := sp.first; i < sp.end && r.work > 0; i++ {
			gained = p.slide(i, 1) || p.slide(i, -1) || gained
		}
	}
}

func (p *permuter) slide(from, step int) (gained bool) {
	var loss, best int64
	place, bestPlace := from, from
	for legal := true; legal && p.first <= place+step && place+step < p.end; {
		var change int64
		change, legal = p.swap(min(place, place+step))
		if loss, place = loss+change, place+step; legal && loss < best {
			best, bestPlace = loss, place
		}
	}
	for ; place != bestPlace; place -= step {
		p.swap(min(place, place-step))
	}
	return best < 0
}

// swap exchanges the chunk at i with the next, and returns the loss.
func (p *permuter) swap(i int) (loss int64, legal bool) {
	k, mover := i-p.first, p.row[i].atoms
	cost := func() (int64, bool) {
		sum, legal := p.leaningCost(mover, &p.work)
		return sum + p.costs[k][p.lines[k]%len(p.state)] + p.costs[k+1][p.lines[k+1]%len(p.state)], legal
	}
	before, _ := cost()
	p.row[i], p.row[i+1] = p.row[i+1], p.row[i]
	p.firstLine[i], p.firstLine[i+1] = p.firstLine[i+1], p.firstLine[i]
	p.costs[k], p.costs[k+1], p.lines[k+1] = p.costs[k+1], p.costs[k], p.lines[k]+p.row[i].lines
	p.setPlaces(int32(i), p.row[i].atoms)
	p.setPlaces(int32(i+1), mover)
	p.work -= 1 + len(p.row[i].atoms) + len(mover)
	after, legal := cost()
	return after - before, legal
}
