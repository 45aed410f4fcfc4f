//go:build ignore

// This is the loop to read and to edit. go generate adds a case for each pair
// of fuse.go, and writes the result to loop_fused.go.

package interp

import (
	"math/bits"
	"unsafe"

	"github.com/tracesched/tracesched/ir"
)

// loop runs instructions until the chunk of steps is full, or it meets one that
// it cannot finish, which is then left undone. It makes no Go call, because any
// would make the compiler keep in, r and out in memory for all the others.
//
// Every guest address is checked here. In the flat memory an index must be
// below flatLimit, which spares a word at the end; vm.slow serves that word.
func (m *vm) loop(in *instr, r window, out *uint32) (*instr, window, *uint32) {
	for {
		switch in.op {
		case opMove:
			*r.at(in.a) = r.get(in.b)
		case opConst:
			*r.at(in.a) = in.constant()
		case opZero:
			for i := in.a + in.b - 1; i >= in.a; i-- {
				*r.at(i) = 0
			}
		case opSelect:
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value

		case opAdd:
			*r.at(in.a) = r.get(in.b) + r.get(in.c)
		case opAddK:
			*r.at(in.a) = r.get(in.b) + in.constant()
		case opMul:
			*r.at(in.a) = r.get(in.b) * r.get(in.c)
		case opMulK:
			*r.at(in.a) = r.get(in.b) * in.constant()
		case opAnd:
			*r.at(in.a) = r.get(in.b) & r.get(in.c)
		case opAndK:
			*r.at(in.a) = r.get(in.b) & in.constant()
		case opOr:
			*r.at(in.a) = r.get(in.b) | r.get(in.c)
		case opOrK:
			*r.at(in.a) = r.get(in.b) | in.constant()
		case opXor:
			*r.at(in.a) = r.get(in.b) ^ r.get(in.c)
		case opXorK:
			*r.at(in.a) = r.get(in.b) ^ in.constant()
		case opShl:
			*r.at(in.a) = r.get(in.b) << (r.get(in.c) & 63)
		case opShlK:
			*r.at(in.a) = r.get(in.b) << (in.constant() & 63)
		case opShr:
			*r.at(in.a) = int64(uint64(r.get(in.b)) >> (r.get(in.c) & 63))
		case opShrK:
			*r.at(in.a) = int64(uint64(r.get(in.b)) >> (in.constant() & 63))
		case opSar:
			*r.at(in.a) = r.get(in.b) >> (r.get(in.c) & 63)
		case opSarK:
			*r.at(in.a) = r.get(in.b) >> (in.constant() & 63)
		case opAdd32:
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case opAdd32K:
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case opMul32:
			*r.at(in.a) = int64(int32(r.get(in.b) * r.get(in.c)))
		case opMul32K:
			*r.at(in.a) = int64(int32(r.get(in.b) * in.constant()))
		case opShl32:
			*r.at(in.a) = int64(int32(r.get(in.b)) << (r.get(in.c) & 31))
		case opShl32K:
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case opShr32:
			*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (r.get(in.c) & 31)))
		case opShr32K:
			*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
		case opSar32:
			*r.at(in.a) = int64(int32(r.get(in.b)) >> (r.get(in.c) & 31))
		case opSar32K:
			*r.at(in.a) = int64(int32(r.get(in.b)) >> (in.constant() & 31))
		case opRotL32:
			*r.at(in.a) = int64(int32(bits.RotateLeft32(uint32(r.get(in.b)), int(r.get(in.c)&31))))
		case opRotL32K:
			*r.at(in.a) = int64(int32(bits.RotateLeft32(uint32(r.get(in.b)), int(in.constant()&31))))
		case opSub:
			*r.at(in.a) = r.get(in.b) - r.get(in.c)
		case opSub32:
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case opDiv:
			x, y := r.get(in.b), r.get(in.c)
			if y == 0 {
				return in, r, out
			}
			if uint64(x|y)>>32 == 0 { // several times faster on many processors
				*r.at(in.a) = int64(uint32(x) / uint32(y))
			} else {
				*r.at(in.a) = x / y
			}
		case opMod:
			x, y := r.get(in.b), r.get(in.c)
			if y == 0 {
				return in, r, out
			}
			if uint64(x|y)>>32 == 0 { // several times faster on many processors
				*r.at(in.a) = int64(uint32(x) % uint32(y))
			} else {
				*r.at(in.a) = x % y
			}
		case opDiv32:
			if int32(r.get(in.c)) == 0 {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(r.get(in.b)) / int32(r.get(in.c)))
		case opMod32:
			if int32(r.get(in.c)) == 0 {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(r.get(in.b)) % int32(r.get(in.c)))
		case opUDiv32:
			if uint32(r.get(in.c)) == 0 {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(uint32(r.get(in.b)) / uint32(r.get(in.c))))
		case opUMod32:
			if uint32(r.get(in.c)) == 0 {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(uint32(r.get(in.b)) % uint32(r.get(in.c))))
		case opSExt8:
			*r.at(in.a) = int64(int8(r.get(in.b)))
		case opSExt16:
			*r.at(in.a) = int64(int16(r.get(in.b)))
		case opSExt32:
			*r.at(in.a) = int64(int32(r.get(in.b)))
		case opZExt32:
			*r.at(in.a) = int64(uint32(r.get(in.b)))
		case opFAdd:
			*r.at(in.a) = floatWord(r.float(in.b) + r.float(in.c))
		case opFSub:
			*r.at(in.a) = floatWord(r.float(in.b) - r.float(in.c))
		case opFMul:
			*r.at(in.a) = floatWord(r.float(in.b) * r.float(in.c))
		case opFDiv:
			*r.at(in.a) = floatWord(r.float(in.b) / r.float(in.c))

		case opSetEq:
			*r.at(in.a) = flag(r.get(in.b) == r.get(in.c)) ^ int64(in.flip)
		case opSetLt:
			*r.at(in.a) = flag(r.get(in.b) < r.get(in.c)) ^ int64(in.flip)
		case opSetUlt:
			*r.at(in.a) = flag(uint64(r.get(in.b)) < uint64(r.get(in.c))) ^ int64(in.flip)
		case opSetEqK:
			*r.at(in.a) = flag(r.get(in.b) == int64(in.c)) ^ int64(in.flip)
		case opSetLtK:
			*r.at(in.a) = flag(r.get(in.b) < int64(in.c)) ^ int64(in.flip)
		case opSetUltK:
			*r.at(in.a) = flag(uint64(r.get(in.b)) < uint64(in.c)) ^ int64(in.flip)
		case opSetFEq:
			*r.at(in.a) = flag(r.float(in.b) == r.float(in.c)) ^ int64(in.flip)
		case opSetFLt:
			*r.at(in.a) = flag(r.float(in.b) < r.float(in.c)) ^ int64(in.flip)
		case opSetFLe:
			*r.at(in.a) = flag(r.float(in.b) <= r.float(in.c)) ^ int64(in.flip)

		case opBranchEq:
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case opBranchLt:
			if r.get(in.b) < r.get(in.c) {
				goto holds
			}
			goto fails
		case opBranchUlt:
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case opBranchEqK:
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case opBranchLtK:
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case opBranchUltK:
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case opJump:
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case opSwitch:
			to := m.cases[uint64(in.d)+min(uint64(r.get(in.b)), uint64(in.c))]
			*out, in = to.step, in.skip(to.offset)
			goto stepped
		case opFindLabel:
			low := in.d
			for n := in.c; n > 1; n -= n / 2 {
				if m.labels[low+n/2] <= r.get(in.b) {
					low += n / 2
				}
			}
			if m.labels[low] != r.get(in.b) {
				return in, r, out
			}
			*r.at(in.a) = int64(low - in.d)
		case opCheckUlt:
			if uint64(r.get(in.b)) >= uint64(r.get(in.c)) {
				return in, r, out
			}
		case opCheckEqK:
			if flag(r.get(in.b) == int64(in.c)) == int64(in.flip) {
				return in, r, out
			}

		case opLoad1:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.flatStart, i)))
		case opLoad2:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load16(unsafe.Add(m.flatStart, i)))
		case opLoad4:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load32(unsafe.Add(m.flatStart, i)))
		case opLoad8:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case opStore1:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*(*byte)(unsafe.Add(m.flatStart, i)) = byte(r.get(in.a))
		case opStore2:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store16(unsafe.Add(m.flatStart, i), uint16(r.get(in.a)))
		case opStore4:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store32(unsafe.Add(m.flatStart, i), uint32(r.get(in.a)))
		case opStore8:
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))

		case opGet1:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case opGet2:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+2 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(load16(unsafe.Add(m.memoryStart, i)))
		case opGet4:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(load32(unsafe.Add(m.memoryStart, i)))
		case opGet8:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
		case opGetSigned1:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int8(*(*byte)(unsafe.Add(m.memoryStart, i))))
		case opGetSigned2:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+2 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int16(load16(unsafe.Add(m.memoryStart, i))))
		case opGetSigned4:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case opPut1:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case opPut2:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+2 > m.memoryBytes {
				return in, r, out
			}
			store16(unsafe.Add(m.memoryStart, i), uint16(r.get(in.a)))
		case opPut4:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case opPut8:
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))

		case opCall, opCallIndirect:
			index := int64(in.d)
			if in.op == opCallIndirect {
				index = r.get(in.d) - procBase
			}
			callee, next := &m.procs[index], window{unsafe.Pointer(r.at(in.b))}
			sp := m.sp - callee.frameSize
			if sp < m.lowestSP || m.depth >= len(m.calls) || uintptr(next.first)+uintptr(callee.registers)*8 > m.registersEnd {
				return in, r, out
			}
			m.calls[m.depth] = uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(m.start))
			m.depth++
			m.sp, r = sp, next
			*out, in = uint32(in.c), &m.instrs[callee.entry]
			goto stepped
		case opCheckCallee:
			if i := uint64(r.get(in.b) - procBase); i >= uint64(len(m.procs)) || m.procs[i].formals != int(in.c) {
				return in, r, out
			}
		case opReturn:
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case opEnter:
			proc := &m.procs[in.d]
			*r.at(in.a) = m.sp + proc.frameSize
			fp := m.sp + proc.frameSize - m.base
			for i := fp + proc.localsEnd; i < fp; i += ir.WordSize {
				store64(unsafe.Add(m.flatStart, uint64(i)), 0)
			}
			var returnAddress, callerFP int64
			if caller := m.call(m.depth - 1).e; caller != noCaller {
				returnAddress, callerFP = procBase+int64(caller), r.get(in.a)+m.procs[caller].frameSize
			}
			store64(unsafe.Add(m.flatStart, uint64(fp+proc.returnAddress)), uint64(returnAddress))
			store64(unsafe.Add(m.flatStart, uint64(fp+proc.callerFP)), uint64(callerFP))
		case opLoadArg:
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, uint64(m.sp+in.constant()-m.base))))
		case opStoreArg:
			store64(unsafe.Add(m.flatStart, uint64(m.sp+in.constant()-m.base)), uint64(r.get(in.a)))
		default:
			return in, r, out
		}
		in = in.skip(instrSize)
		continue

	holds:
		*out, in = uint32(in.a)+1-uint32(in.flip), in.skip(in.d)
		goto stepped
	fails:
		*out, in = uint32(in.a)+uint32(in.flip), in.skip(in.e)
	stepped:
		if out = (*uint32)(unsafe.Add(unsafe.Pointer(out), 4)); out == m.chunkEnd {
			return in, r, out
		}
	}
}
