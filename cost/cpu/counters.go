package cpu

import "github.com/tracesched/tracesched/cost/internal/lru"

// A plain counter runs from 0 to 3.
type plain uint8

const (
	plainTaken plain = 2 // it predicts so from here up
	unknown    plain = 4 // stands for the counter of a branch that the BTB does not hold
)

// A belief is a tagged entry's counter, from 0 to 7, and whether it has been useful.
type belief uint32

const (
	believesTaken belief = 4 // from here up
	useful        belief = 8
	noBelief      belief = 16 // no entry has the tag
)

// newBelief returns the weakest that a branch is taken, or that it is not.
func newBelief(isTaken bool) belief { return believesTaken - belief(lru.Count(!isTaken)) }

func train[Counter plain | belief](c Counter, isTaken bool, most Counter) Counter {
	return Counter(max(0, min(int(c)+2*lru.Count(isTaken)-1, int(most))))
}

// learn reports whether a branch is predicted right, and trains the counter that predicts.
// A belief is useful if it was right when it last differed from the plain counter.
func learn(b *belief, p *plain, isTaken bool) (isRight bool) {
	plainIsRight := *p >= plainTaken == isTaken
	switch {
	case *p == unknown:
		return true
	case *b == noBelief:
		*p = train(*p, isTaken, 3)
		return plainIsRight
	}
	counter, usefulness := *b&^useful, *b&useful
	if isRight = counter >= believesTaken == isTaken; isRight != plainIsRight {
		usefulness = useful * belief(lru.Count(isRight))
	}
	*b = train(counter, isTaken, 7) | usefulness
	return isRight
}

// settled has, by plain counter and by whether the branch is taken, a bit for each belief with which [learn] is right and changes nothing.
var settled = func() (all [8][2]uint32) {
	for b := range noBelief + 1 {
		for p := range unknown + 1 {
			for taken := range 2 {
				if newB, newP := b, p; learn(&newB, &newP, taken == 1) && newB == b && newP == p {
					all[p][taken] |= 1 << b
				}
			}
		}
	}
	return all
}()
