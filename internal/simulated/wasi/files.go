package wasi

import "math"

func (s *System) readFile(d *descriptor, m memory, vectorsAt, count, totalAt uint64, offset *uint64) error {
	switch {
	case d.kind == typeDirectory:
		return errIsDirectory
	case !d.canRead:
		return errBadDescriptor
	case *offset > math.MaxInt64:
		return errInvalid
	}
	return transfer(m, vectorsAt, count, totalAt, func(buffer []byte) (int, error) {
		n, err := s.readAt(d.node, buffer, *offset)
		*offset += uint64(n)
		return n, err
	})
}

// writeFile appends, as Linux does, even if it is given an offset.
func (s *System) writeFile(d *descriptor, m memory, vectorsAt, count, totalAt uint64, offset *uint64) error {
	switch {
	case !d.canWrite:
		return errBadDescriptor
	case *offset > math.MaxInt64:
		return errInvalid
	}
	return transfer(m, vectorsAt, count, totalAt, func(buffer []byte) (int, error) {
		if d.flags&flagAppend != 0 && len(buffer) > 0 {
			*offset = d.size
		}
		n, err := s.writeAt(d.node, buffer, *offset)
		*offset += uint64(n)
		return n, err
	})
}

func (s *System) pread(d *descriptor, m memory, a arguments) error {
	return s.readFile(d, m, a[1], a[2], a[4], &a[3])
}

func (s *System) pwrite(d *descriptor, m memory, a arguments) error {
	return s.writeFile(d, m, a[1], a[2], a[4], &a[3])
}

// Where a seek counts from.
const (
	fromStart = iota
	fromHere
	fromEnd
)

func seek(_ *System, d *descriptor, m memory, a arguments) error {
	offset, whence, resultAt := a[1], a[2], a[3]
	if d.kind == typeDirectory {
		return errIsDirectory
	} else if whence > fromEnd {
		return errInvalid
	}
	if offset += [...]uint64{0, d.offset, d.size}[whence]; offset > math.MaxInt64 {
		return errInvalid
	}
	err := m.put64(resultAt, offset)
	if err == nil {
		d.offset = offset
	}
	return err
}

func tell(s *System, d *descriptor, m memory, a arguments) error {
	return seek(s, d, m, arguments{2: fromHere, 3: a[1]})
}

func (s *System) truncate(d *descriptor, _ memory, a arguments) error {
	if !d.canWrite || a[1] > math.MaxInt64 {
		return errInvalid
	}
	return s.resize(d.node, a[1])
}

func (s *System) allocate(d *descriptor, _ memory, a arguments) error {
	if !d.canWrite {
		return errBadDescriptor
	} else if a[1]|a[2] > math.MaxInt64 {
		return errInvalid
	}
	return s.resize(d.node, max(d.size, a[1]+a[2]))
}

// status returns a filestat. A directory has one link and no size, which hosts disagree on.
func (n *node) status() []byte {
	var status []byte
	for _, field := range [...]uint64{0, n.inode, uint64(n.kind), uint64(n.links), n.size, n.accessed, n.modified, n.modified} {
		status = le.AppendUint64(status, field)
	}
	return status
}

// A statusForm rewrites a filestat for one version of WASI.
type statusForm func([]byte) []byte

func asItIs(status []byte) []byte { return status }

func fileStatus(form statusForm) handler {
	return onDescriptor(func(_ *System, d *descriptor, m memory, a arguments) error {
		if d.node == nil { // the inode tells the streams apart
			return m.put(a[1], form((&node{kind: typeUnknown, inode: d.stream + 1, links: 1}).status()))
		}
		return m.put(a[1], form(d.status()))
	})
}

func (s *System) setFileTimes(d *descriptor, _ memory, a arguments) error {
	return s.setTimes(d.node, a[1], a[2], a[3])
}

// setTimes has two flags for each time: to take the one given, or the clock's.
func (s *System) setTimes(n *node, accessed, modified, flags uint64) error {
	const given, now = 1, 2
	if flags&3 == given|now || flags>>2 >= given|now {
		return errInvalid
	}
	n.accessed = [...]uint64{n.accessed, given: accessed, now: s.realNow()}[flags&3]
	n.modified = [...]uint64{n.modified, given: modified, now: s.realNow()}[flags>>2]
	return nil
}

// readDirectory fills the buffer, and cuts the last entry short if it must. A cookie is an entry's index.
func readDirectory(_ *System, d *descriptor, m memory, a arguments) error {
	bufferAt, room, cookie, usedAt := a[1], a[2], a[3], a[4]
	if d.kind != typeDirectory {
		return errNotDirectory
	} else if !m.has(bufferAt, room) || !m.has(usedAt, 4) {
		return errFault
	}
	if cookie == 0 || d.listed == nil {
		d.listed = d.list()
	}
	var text []byte
	for ; cookie < uint64(len(d.listed)) && uint64(len(text)) < room; cookie++ {
		e := d.listed[cookie]
		text = le.AppendUint64(le.AppendUint64(text, cookie+1), e.inode)
		text = append(le.AppendUint32(le.AppendUint32(text, uint32(len(e.name))), uint32(e.kind)), e.name...)
	}
	le.PutUint32(m[usedAt:], uint32(copy(m[bufferAt:][:room], text)))
	return nil
}
