package wasi

import (
	"errors"
	"io"
)

func (s *System) read(d *descriptor, m memory, a arguments) error {
	switch {
	case d.node != nil:
		return s.readFile(d, m, a[1], a[2], a[3], &d.offset)
	case !d.canRead:
		return errBadDescriptor
	case s.Interactive:
		return transfer(m, a[1], a[2], a[3], s.readLine)
	}
	return transfer(m, a[1], a[2], a[3], func(buffer []byte) (int, error) { return io.ReadFull(s.Stdin, buffer) })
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

func (s *System) write(d *descriptor, m memory, a arguments) error {
	switch {
	case d.node != nil:
		return s.writeFile(d, m, a[1], a[2], a[3], &d.offset)
	case !d.canWrite:
		return errBadDescriptor
	case d.stream == stdout:
		return transfer(m, a[1], a[2], a[3], s.Stdout.Write)
	}
	return transfer(m, a[1], a[2], a[3], s.Stderr.Write)
}

// transfer applies move to the buffers of a read or a write, until it reports an end.
func transfer(m memory, vectorsAt, count, totalAt uint64, move func(buffer []byte) (int, error)) error {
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
