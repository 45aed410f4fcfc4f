package wasi

import "math"

const (
	subscriptionSize = 48
	eventSize        = 32
	maxSubscriptions = 4096
	absoluteTime     = 1 // a flag of a subscription to a clock
)

// The kinds of event.
const (
	onClock = iota
	onRead
	onWrite
)

// An event answers a subscription, after a delay.
type event struct {
	userData uint64
	kind     byte
	failure  errno
	delay    uint64
}

// poll makes the call for subscriptions that have padding bytes before a clock's number.
func poll(padding uint64) handler {
	return func(s *System, m memory, a arguments) error { return s.wait(m, a, padding) }
}

// wait moves the clock to the first event, and reports all that are then due. A descriptor is always ready.
func (s *System) wait(m memory, a arguments, padding uint64) error {
	subscriptionsAt, eventsAt, count, dueAt := a[0], a[1], a[2], a[3]
	if !m.has(subscriptionsAt, count*(subscriptionSize+padding)) || !m.has(eventsAt, count*eventSize) || !m.has(dueAt, 4) {
		return errFault
	}
	if count == 0 || count > maxSubscriptions {
		return errInvalid
	}
	events, first := make([]event, count), uint64(math.MaxUint64)
	for i := range count {
		if events[i] = s.answer(m[subscriptionsAt+i*(subscriptionSize+padding):], padding); events[i].kind > onWrite {
			return errInvalid
		}
		first = min(first, events[i].delay)
	}
	s.Advance(first)
	due := uint64(0)
	for _, e := range events {
		if e.delay == first {
			record := m[eventsAt+due*eventSize:][:eventSize]
			clear(record)
			le.PutUint64(record, e.userData)
			le.PutUint16(record[8:], uint16(e.failure))
			record[10] = e.kind
			due++
		}
	}
	le.PutUint32(m[dueAt:], uint32(due))
	return nil
}

func (s *System) answer(subscription []byte, padding uint64) event {
	e := event{userData: le.Uint64(subscription), kind: subscription[8]}
	if e.kind == onClock {
		subscription = subscription[padding:]
	}
	id, timeout, flags := uint64(le.Uint32(subscription[16:])), le.Uint64(subscription[24:]), le.Uint16(subscription[40:])
	switch d := s.descriptor(id); {
	case e.kind == onRead && (d == nil || !d.canRead), e.kind == onWrite && (d == nil || !d.canWrite):
		e.failure = errBadDescriptor
	case e.kind != onClock:
	case id >= clocks:
		e.failure = errInvalid
	case flags&absoluteTime != 0:
		e.delay = timeout - min(timeout, origin(id)+s.elapsed)
	default:
		e.delay = timeout
	}
	return e
}
