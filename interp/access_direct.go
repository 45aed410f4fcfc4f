//go:build amd64 || arm64

package interp

import "unsafe"

// These machines are little-endian and take any alignment. The loop is so long
// that the compiler inlines only the tiniest functions into it, and not encoding/binary's.

func load16(p unsafe.Pointer) uint16 { return *(*uint16)(p) }
func load32(p unsafe.Pointer) uint32 { return *(*uint32)(p) }
func load64(p unsafe.Pointer) uint64 { return *(*uint64)(p) }

func store16(p unsafe.Pointer, x uint16) { *(*uint16)(p) = x }
func store32(p unsafe.Pointer, x uint32) { *(*uint32)(p) = x }
func store64(p unsafe.Pointer, x uint64) { *(*uint64)(p) = x }
