package wasi

import (
	"math"
	"math/rand/v2"
)

// Time passes only when the guest looks at a clock, or sleeps.
const (
	realTime   = 0
	clocks     = 4                       // then monotonic, process and thread time
	tick       = 1000                    // nanoseconds
	epoch      = 946_684_800_000_000_000 // the real time at the start: 1 January 2000
	maxElapsed = math.MaxInt64 - epoch
)

func origin(clock uint64) uint64 {
	if clock == realTime {
		return epoch
	}
	return 0
}

func (s *System) advance(nanoseconds uint64) { s.elapsed += min(nanoseconds, maxElapsed-s.elapsed) }

func clockResolution(_ *System, m memory, a arguments) error {
	if a[0] >= clocks {
		return errInvalid
	}
	return m.put64(a[1], tick)
}

func (s *System) clockTime(m memory, a arguments) error {
	clock, timeAt := a[0], a[2]
	if clock >= clocks {
		return errInvalid
	}
	if !m.has(timeAt, 8) {
		return errFault
	}
	s.advance(tick)
	return m.put64(timeAt, origin(clock)+s.elapsed)
}

func (s *System) randomBytes(m memory, a arguments) error {
	if !m.has(a[0], a[1]) {
		return errFault
	}
	if s.random == nil {
		s.random = rand.NewChaCha8([32]byte{})
	}
	_, err := s.random.Read(m[a[0]:][:a[1]])
	return err
}
