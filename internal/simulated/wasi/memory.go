package wasi

import (
	"encoding/binary"
	"math"
)

var le = binary.LittleEndian

// memory is the guest's. Addresses come from 32 bits and lengths are small
// multiples of 32 bits, so their sums do not wrap.
type memory []byte

func (m memory) has(addr, n uint64) bool { return addr+n <= uint64(len(m)) }

func (m memory) put(addr uint64, bytes []byte) error {
	if !m.has(addr, uint64(len(bytes))) {
		return errFault
	}
	copy(m[addr:], bytes)
	return nil
}

func (m memory) put64(addr, value uint64) error { return m.put(addr, le.AppendUint64(nil, value)) }

func sizeWithTerminators(list []string) (size uint64) {
	for _, text := range list {
		size += uint64(len(text)) + 1
	}
	return size
}

func (m memory) putSizes(list []string, countAt, sizeAt uint64) error {
	if !m.has(countAt, 4) || !m.has(sizeAt, 4) {
		return errFault
	}
	le.PutUint32(m[countAt:], uint32(len(list)))
	le.PutUint32(m[sizeAt:], uint32(sizeWithTerminators(list)))
	return nil
}

func (m memory) putStrings(list []string, pointersAt, textAt uint64) error {
	if !m.has(pointersAt, 4*uint64(len(list))) || !m.has(textAt, sizeWithTerminators(list)) {
		return errFault
	}
	for i, text := range list {
		le.PutUint32(m[pointersAt+4*uint64(i):], uint32(textAt))
		textAt += uint64(copy(m[textAt:], text+"\x00"))
	}
	return nil
}

const (
	vectorSize = 8
	maxVectors = 1024 // IOV_MAX
)

// buffers returns what an array of iovecs denotes. Their total length fits in 32 bits.
func (m memory) buffers(addr, count uint64) ([][]byte, error) {
	if !m.has(addr, count*vectorSize) {
		return nil, errFault
	}
	if count > maxVectors {
		return nil, errInvalid
	}
	buffers, total := make([][]byte, count), uint64(0)
	for i := range count {
		vector := m[addr+i*vectorSize:]
		start, n := uint64(le.Uint32(vector)), uint64(le.Uint32(vector[4:]))
		if !m.has(start, n) {
			return nil, errFault
		}
		buffers[i], total = m[start:start+n], total+n
	}
	if total > math.MaxUint32 {
		return nil, errInvalid
	}
	return buffers, nil
}
