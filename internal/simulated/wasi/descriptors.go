package wasi

import "slices"

// The first descriptors. Each looks like a blocking pipe, whatever it is attached to.
const (
	stdin = iota
	stdout
	stderr
	streams
)

const maxDescriptors = 4096

// A descriptor is an open stream, file or directory.
type descriptor struct {
	*node             // nil for a stream
	stream            uint64
	canRead, canWrite bool
	flags             uint16
	offset            uint64
	mountedAs         string
	listed            []entry // as a directory was when its reading began
}

func (s *System) table() []*descriptor {
	if s.descriptors == nil {
		s.descriptors = []*descriptor{{stream: stdin, canRead: true}, {stream: stdout, canWrite: true}, {stream: stderr, canWrite: true}}
	}
	return s.descriptors
}

// descriptor returns nil if fd is not open.
func (s *System) descriptor(fd uint64) *descriptor {
	if fd >= uint64(len(s.table())) {
		return nil
	}
	return s.descriptors[fd]
}

// install gives d the lowest number that is free.
func (s *System) install(d *descriptor) (fd int, err error) {
	if fd = slices.Index(s.table(), nil); fd < 0 {
		if fd = len(s.descriptors); fd == maxDescriptors {
			return 0, errTooManyOpen
		}
		s.descriptors = append(s.descriptors, nil)
	}
	s.descriptors[fd], d.opened = d, d.opened+1
	return fd, nil
}

// A descriptorCall is one whose first argument is an open descriptor.
type descriptorCall func(s *System, d *descriptor, m memory, a arguments) error

func onDescriptor(call descriptorCall) handler {
	return func(s *System, m memory, a arguments) error {
		if d := s.descriptor(a[0]); d != nil {
			return call(s, d, m, a)
		}
		return errBadDescriptor
	}
}

// onNode makes a call that a stream refuses for the given reason.
func onNode(reason errno, call descriptorCall) handler {
	return onDescriptor(func(s *System, d *descriptor, m memory, a arguments) error {
		if d.node == nil {
			return reason
		}
		return call(s, d, m, a)
	})
}

func answer(err error) descriptorCall {
	return func(*System, *descriptor, memory, arguments) error { return err }
}

func (s *System) close(d *descriptor, _ memory, a arguments) error {
	if s.descriptors[a[0]] = nil; d.node != nil {
		d.opened--
		s.freeIfUnused(d.node)
	}
	return nil
}

func (s *System) renumber(d *descriptor, m memory, a arguments) error {
	replaced := s.descriptor(a[1])
	if replaced == nil {
		return errBadDescriptor
	} else if replaced == d {
		return nil
	}
	err := s.close(replaced, m, arguments{a[1]})
	s.descriptors[a[0]], s.descriptors[a[1]] = nil, d
	return err
}

const (
	rightRead       = 1 << 1
	rightWrite      = 1 << 6
	rightFileStatus = 1 << 21
	rightPoll       = 1 << 27
	allRights       = 1<<28 - 1

	flagAppend = 1
)

func descriptorStatus(_ *System, d *descriptor, m memory, a arguments) error {
	var status [24]byte
	rights := uint64(rightFileStatus | rightPoll | rightRead | rightWrite)
	if d.node != nil {
		status[0], rights = d.kind, allRights
	}
	if status[0] == typeDirectory {
		le.PutUint64(status[16:], allRights) // of what is opened in it
	}
	if !d.canRead {
		rights &^= rightRead
	}
	if !d.canWrite {
		rights &^= rightWrite
	}
	le.PutUint16(status[2:], d.flags)
	le.PutUint64(status[8:], rights)
	return m.put(a[1], status[:])
}

func setFlags(_ *System, d *descriptor, _ memory, a arguments) error {
	if d.node == nil && a[1] != 0 {
		return errNotSupported
	}
	d.flags = uint16(a[1])
	return nil
}

// A guest learns of its directories by asking of each descriptor until one is refused.
func mountStatus(_ *System, d *descriptor, m memory, a arguments) error {
	if d.mountedAs == "" {
		return errBadDescriptor
	}
	return m.put64(a[1], uint64(len(d.mountedAs))<<32)
}

func mountName(_ *System, d *descriptor, m memory, a arguments) error {
	if d.mountedAs == "" {
		return errBadDescriptor
	} else if a[2] < uint64(len(d.mountedAs)) {
		return errNameTooLong
	}
	return m.put(a[1], []byte(d.mountedAs))
}
