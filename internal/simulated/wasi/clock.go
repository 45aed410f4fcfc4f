package wasi

import (
	"math"
	"math/rand/v2"
	"strings"
)

// Time passes when the guest works, looks at a clock, or sleeps.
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

// Advance moves all clocks on.
func (s *System) Advance(nanoseconds uint64) { s.elapsed += min(nanoseconds, maxElapsed-s.elapsed) }

// TellsTime reports whether a guest could learn the time through a call, or through a file that it changes.
func TellsTime(name string) bool {
	return name == "clock_time_get" || name == "path_open" || strings.HasSuffix(name, "poll_oneoff") || strings.HasSuffix(name, "path_filestat_get") || name == "fd_filestat_set_times"
}

func (s *System) realNow() uint64 { return epoch + s.elapsed }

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
	s.Advance(tick)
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
