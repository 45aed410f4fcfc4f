package recording

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A StreamWriter compresses the stream, which is written before the header is known.
// It works beside its caller, and catches up while the program is being translated.
type StreamWriter struct {
	waiting, spare chan []byte
	done           chan error
}

// So many writes may wait. The recorder's are of 256 KiB.
const backlog = 256

// NewStreamWriter returns one that writes to w. It must be closed.
func NewStreamWriter(w io.Writer) *StreamWriter {
	s := &StreamWriter{waiting: make(chan []byte, backlog), spare: make(chan []byte, backlog+2), done: make(chan error)}
	go func() {
		encoder, err := zstd.NewWriter(w, zstd.WithWindowSize(streamWindow), zstd.WithEncoderLevel(zstd.SpeedBetterCompression),
			zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(false))
		for data := range s.waiting {
			if err == nil {
				_, err = encoder.Write(data)
			}
			s.spare <- data
		}
		s.done <- cmp.Or(err, encoder.Close())
	}()
	return s
}

// Write adds the next ranges.
func (s *StreamWriter) Write(ranges []uint32) {
	var data []byte
	select {
	case data = <-s.spare:
	default:
	}
	data = slices.Grow(data[:0], 4*len(ranges))[:4*len(ranges)]
	for i, index := range ranges {
		binary.LittleEndian.PutUint32(data[4*i:4*i+4], index)
	}
	s.waiting <- data
}

// Close ends the stream, and returns the first fault in writing it.
func (s *StreamWriter) Close() error {
	close(s.waiting)
	return <-s.done
}
