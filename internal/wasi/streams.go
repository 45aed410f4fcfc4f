package wasi

import (
	"errors"
	"io"
)

// The only descriptors. Each looks like a blocking pipe, whatever it is attached to.
const (
	stdin = iota
	stdout
	stderr
	streams
)

func (s *System) isOpen(fd uint64) bool   { return fd < streams && !s.closed[fd] }
func (s *System) canRead(fd uint64) bool  { return s.isOpen(fd) && fd == stdin }
func (s *System) canWrite(fd uint64) bool { return s.isOpen(fd) && fd != stdin }

func (s *System) ifOpen(fd uint64, answer error) error {
	if !s.isOpen(fd) {
		return errBadDescriptor
	}
	return answer
}

func (s *System) close(_ memory, a arguments) error {
	if !s.isOpen(a[0]) {
		return errBadDescriptor
	}
	s.closed[a[0]] = true
	return nil
}

func (s *System) read(m memory, a arguments) error {
	if !s.canRead(a[0]) {
		return errBadDescriptor
	}
	if s.Interactive {
		return transfer(m, a, s.readLine)
	}
	return transfer(m, a, func(buffer []byte) (int, error) { return io.ReadFull(s.Stdin, buffer) })
}

func (s *System) readLine(buffer []byte) (n int, err error) {
	for n < len(buffer) {
		c, err := s.Stdin.ReadByte()
		if err != nil {
			return n, err
		}
		if buffer[n], n = c, n+1; c == '\n' {
			return n, io.EOF
		}
	}
	return n, nil
}

func (s *System) write(m memory, a arguments) error {
	switch {
	case !s.canWrite(a[0]):
		return errBadDescriptor
	case a[0] == stdout:
		return transfer(m, a, s.Stdout.Write)
	}
	return transfer(m, a, s.Stderr.Write)
}

// transfer applies move to the buffers of an fd_read or fd_write, until it reports an end.
func transfer(m memory, a arguments, move func(buffer []byte) (int, error)) error {
	vectorsAt, count, totalAt := a[1], a[2], a[3]
	buffers, err := m.buffers(vectorsAt, count)
	if err != nil {
		return err
	}
	if !m.has(totalAt, 4) {
		return errFault
	}
	total := 0
	for _, buffer := range buffers {
		n, err := move(buffer)
		if total += n; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return err
		}
	}
	le.PutUint32(m[totalAt:], uint32(total))
	return nil
}

const (
	rightRead       = 1 << 1
	rightWrite      = 1 << 6
	rightFileStatus = 1 << 21
	rightPoll       = 1 << 27
)

// descriptorStatus leaves the file type unknown: WASI has none for a pipe.
func (s *System) descriptorStatus(m memory, a arguments) error {
	if !s.isOpen(a[0]) {
		return errBadDescriptor
	}
	rights := uint64(rightWrite)
	if a[0] == stdin {
		rights = rightRead
	}
	var status [24]byte
	le.PutUint64(status[8:], rights|rightFileStatus|rightPoll)
	return m.put(a[1], status[:])
}

func (s *System) fileStatus(m memory, a arguments) error {
	if !s.isOpen(a[0]) {
		return errBadDescriptor
	}
	var status [64]byte
	le.PutUint64(status[8:], a[0]+1) // the inode, which tells the streams apart
	le.PutUint64(status[24:], 1)     // links
	return m.put(a[1], status[:])
}

func (s *System) setFlags(_ memory, a arguments) error {
	if a[1] != 0 {
		return s.ifOpen(a[0], errNotSupported)
	}
	return s.ifOpen(a[0], nil)
}
