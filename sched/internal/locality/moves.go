package locality

// A move gives two groups new atoms, or one group if both are the same.
type move struct {
	subject        *atom
	from, to       int32
	newFrom, newTo []int32
	moved          []int32
}

func joined(buffer []int32, parts ...[]int32) []int32 {
	buffer = buffer[:0]
	for _, part := range parts {
		buffer = append(buffer, part...)
	}
	return buffer
}

// joint walks from a place in a group until it is cheap to cut there. Half the
// time that means free.
func (p *packer) joint(atoms []int32, at, step int) int {
	var tolerated int64
	if chance := p.below(16) - 8; chance >= 0 {
		tolerated = p.allowance + int64(p.subject.windows*chance)*lineInWindow/40
	}
	for ; 0 < at && at < len(atoms) && p.fall(atoms[at-1], atoms[at]) > tolerated; at += step {
		p.work--
	}
	return at
}

// propose takes the atoms around one to a neighbour, or to a group of their own. Of 8 kinds
// of move between groups, 3 insert them, 2 swap them with the atoms beside the neighbour,
// 2 swap the groups' heads or tails, and 1 splits them off.
func (p *packer) propose(subject *atom) bool {
	neighbour := &p.atoms[subject.near[p.below(len(subject.near))]]
	p.subject, p.from, p.to = subject, subject.group, neighbour.group
	a, b := p.groups[p.from].atoms, p.groups[p.to].atoms
	i, j := p.joint(a, int(subject.index), -1), p.joint(a, int(subject.index)+1, 1)
	choices := p.below(64)
	kind, after, longer := choices&7, choices&8 == 0, choices&48 == 0
	if longer && j < len(a) {
		j = p.joint(a, j+1, 1)
	}
	if kind == 7 {
		return p.splitOff(a, i, j, after)
	}
	k := p.joint(b, int(neighbour.index), -1)
	if after {
		k = p.joint(b, int(neighbour.index)+1, 1)
	}
	switch {
	case p.from == p.to && kind < 4:
		return p.shift(a, i, j, k)
	case p.from == p.to:
		return p.shift(a, i, j, p.joint(a, p.below(len(a)+1), 1))
	case kind < 3:
		p.exchange(a, i, j, b, k, k)
	case kind < 5 && after:
		p.exchange(a, i, j, b, k, p.joint(b, min(k+1, len(b)), 1))
	case kind < 5:
		p.exchange(a, i, j, b, p.joint(b, max(k-1, 0), -1), k)
	case after:
		p.exchange(a, i, len(a), b, k, len(b))
	default:
		p.exchange(a, 0, j, b, 0, k)
	}
	return true
}

// exchange swaps a[i:j] with b[k:l].
func (p *packer) exchange(a []int32, i, j int, b []int32, k, l int) {
	p.newFrom, p.newTo = joined(p.newFrom, a[:i], b[k:l], a[j:]), joined(p.newTo, b[:k], a[i:j], b[l:])
	p.moved = joined(p.moved, a[i:j], b[k:l])
}

// shift moves a[i:j] to place k of the same group.
func (p *packer) shift(a []int32, i, j, k int) bool {
	switch p.newTo, p.moved = p.newTo[:0], joined(p.moved, a[i:j]); {
	case k < i:
		p.newFrom = joined(p.newFrom, a[:k], a[i:j], a[k:i], a[j:])
	case k > j:
		p.newFrom = joined(p.newFrom, a[:i], a[j:k], a[i:j], a[k:])
	}
	return k < i || k > j
}

// splitOff moves a[i:j], or all from there to one end, into an empty group nearby.
func (p *packer) splitOff(a []int32, i, j int, toEnd bool) bool {
	for range 2 {
		if p.to = p.from + int32(p.below(7)) - 3; p.to < 0 || int(p.to) >= len(p.groups) || len(p.groups[p.to].atoms) > 0 {
			continue
		}
		if toEnd && p.to > p.from {
			j = len(a)
		} else if toEnd {
			i = 0
		}
		p.exchange(a, i, j, nil, 0, 0)
		return true
	}
	return false
}
