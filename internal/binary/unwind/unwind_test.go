package unwind

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A CIE with a personality routine, the FDE of 0x30 bytes that start 0x100 before its own field, and the end.
const frames = "\x18\x00\x00\x00\x00\x00\x00\x00\x01zPLR\x00\x01\x78\x10\x07\x9b\x01\x02\x03\x04\x00\x1b\x00\x00\x00" +
	"\x10\x00\x00\x00\x20\x00\x00\x00\x00\xff\xff\xff\x30\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00"

func TestParseFrames(t *testing.T) {
	assert.Equal(t, []span{{0x1f24, 0x1f54}}, parseFrames([]byte(frames), 0x2000))
	assert.Empty(t, parseFrames([]byte(frames[:len(frames)-5]), 0x2000), "cut short")
	absolute := []byte(frames)
	absolute[24] = 0x03
	assert.Empty(t, parseFrames(absolute, 0x2000), "another encoding")
}

func FuzzParseFrames(f *testing.F) {
	f.Add([]byte(frames))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, s := range parseFrames(data, 1<<40) {
			assert.Less(t, s.start, s.end)
		}
	})
}
