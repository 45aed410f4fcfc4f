package locality

import (
	"math"
	"math/bits"
)

// Packing's work is counted in atoms looked at. For each unit of effort it has
// packWork for each step of the timeline, but at most maxPackWorkPerAtom for each atom.
const packWork, maxPackWorkPerAtom = 1.5, 40_000

// No move makes a group longer than maxGroupAtoms, since each is priced whole.
const maxGroupAtoms = 24

// A packer anneals, by Metropolis's rule: at temperature T, it takes a move that
// loses d with probability exp(-d/T). It draws the allowance -T ln u first, with u
// uniform from 0 to 1, so that most moves can be refused before they are fully priced.
type packer struct {
	*meter
	work      int
	allowance int64
	move
}

func (s *solver) pack() {
	budget := s.Effort * min(int(packWork*float64(s.steps)), maxPackWorkPerAtom*len(s.atoms))
	s.findNeighbours(max(neighbours/2, budget/16/len(s.atoms)))
	p := &packer{meter: s.newMeter(), work: budget}
	for g := range s.groups {
		s.groups[g].cost = p.lines(s.groups[g].atoms)
	}
	// Atoms that run often get more turns, but not in full proportion.
	var turns []int32
	for a := range s.atoms {
		for n := int(math.Sqrt(float64(s.atoms[a].windows))); n >= 0 && len(s.atoms[a].near) > 0; n-- {
			turns = append(turns, int32(a))
		}
	}
	for p.work > 0 && len(turns) > 0 {
		temperature := p.temperature(budget)
		for range movesPerTemperature {
			p.allowance = temperature * p.exponential() >> 8
			if p.work -= 4; p.propose(&s.atoms[turns[s.below(len(turns))]]) {
				p.try()
			}
			if p.work <= 0 {
				return
			}
		}
	}
}

// The cooling schedule.
const startDivisor, endDivisor, movesPerTemperature = 50, 5000, 256

// temperature is L/endDivisor + f⁴ L/startDivisor, where f is the share of the budget
// that is left, and L the cost of a line that runs in every window. With 1,024 windows,
// a typical allowance thus falls from one line in 21 windows to one in 1.5 halfway, and in 0.2 at the end.
func (p *packer) temperature(budget int) int64 {
	busiestLine := int64(64 * len(p.noWindows) * lineInWindow)
	f := int64(p.work) << 10 / int64(budget) // in 1024ths
	return busiestLine/endDivisor + (busiestLine*f*f*f*f>>40)/startDivisor
}

// exponential draws about -256 ln u, for u uniform from 0 to 1, with no floats.
// The leading zeros of u give the whole part of -log₂ u, its next 8 bits give the
// fraction by linear interpolation, and 177/256 is ln 2.
func (p *packer) exponential() int64 {
	u := p.random.Uint64() | 1
	zeros := bits.LeadingZeros64(u)
	return (int64(zeros+1)<<8 - int64(u<<(zeros+1)>>56)) * 177 >> 8
}

// try makes the proposed move if it is within the allowance. The cheap tests come first.
func (p *packer) try() {
	from, to := &p.groups[p.from], &p.groups[p.to]
	if p.from == p.to {
		to = &group{}
	}
	p.work -= len(from.atoms) + len(to.atoms)
	if len(p.newFrom) > max(maxGroupAtoms, len(from.atoms)) || len(p.newTo) > max(maxGroupAtoms, len(to.atoms)) {
		return
	}
	loss := p.falls(from.atoms) + p.falls(to.atoms) - p.falls(p.newFrom) - p.falls(p.newTo)
	if loss > p.allowance+2*lineInWindow*int64(p.subject.windows) {
		return
	}
	fromCost, toCost := p.lines(p.newFrom), p.lines(p.newTo)
	if loss += fromCost + toCost - from.cost - to.cost; loss > p.allowance {
		return
	}
	before, _ := p.leaningCost(p.moved, &p.work)
	p.setPlaces(p.from, p.newFrom)
	p.setPlaces(p.to, p.newTo)
	if after, legal := p.leaningCost(p.moved, &p.work); !legal || loss+after-before > p.allowance {
		p.setPlaces(p.from, from.atoms)
		p.setPlaces(p.to, to.atoms)
		return
	}
	*from, *to = group{append(from.atoms[:0], p.newFrom...), fromCost}, group{append(to.atoms[:0], p.newTo...), toCost}
}
