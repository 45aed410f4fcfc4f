// Code generated from loop.go by go generate. DO NOT EDIT.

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
		case 101: // opMove, opMove
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 102: // opMove, opConst
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 103: // opMove, opAdd32
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 104: // opMove, opAdd32K
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 105: // opMove, opSub32
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 106: // opMove, opAndK
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 107: // opMove, opShl32K
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 108: // opMove, opSelect
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 109: // opMove, opGet1
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 110: // opMove, opGetSigned4
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 111: // opMove, opPut1
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 112: // opMove, opPut4
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 113: // opMove, opPut8
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 114: // opMove, opLoad8
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 115: // opMove, opStore8
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 116: // opMove, opBranchEq
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 117: // opMove, opBranchEqK
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 118: // opMove, opBranchUlt
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 119: // opMove, opBranchUltK
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 120: // opMove, opBranchLtK
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 121: // opMove, opJump
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 122: // opMove, opReturn
			{
				*r.at(in.a) = r.get(in.b)
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 123: // opConst, opMove
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 124: // opConst, opConst
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 125: // opConst, opAdd32
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 126: // opConst, opAdd32K
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 127: // opConst, opSub32
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 128: // opConst, opAndK
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 129: // opConst, opShl32K
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 130: // opConst, opSelect
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 131: // opConst, opGet1
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 132: // opConst, opGetSigned4
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 133: // opConst, opPut1
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 134: // opConst, opPut4
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 135: // opConst, opPut8
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 136: // opConst, opLoad8
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 137: // opConst, opStore8
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 138: // opConst, opBranchEq
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 139: // opConst, opBranchEqK
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 140: // opConst, opBranchUlt
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 141: // opConst, opBranchUltK
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 142: // opConst, opBranchLtK
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 143: // opConst, opJump
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 144: // opConst, opReturn
			{
				*r.at(in.a) = in.constant()
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 145: // opAdd32, opMove
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 146: // opAdd32, opConst
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 147: // opAdd32, opAdd32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 148: // opAdd32, opAdd32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 149: // opAdd32, opSub32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 150: // opAdd32, opAndK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 151: // opAdd32, opShl32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 152: // opAdd32, opSelect
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 153: // opAdd32, opGet1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 154: // opAdd32, opGetSigned4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 155: // opAdd32, opPut1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 156: // opAdd32, opPut4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 157: // opAdd32, opPut8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 158: // opAdd32, opLoad8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 159: // opAdd32, opStore8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 160: // opAdd32, opBranchEq
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 161: // opAdd32, opBranchEqK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 162: // opAdd32, opBranchUlt
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 163: // opAdd32, opBranchUltK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 164: // opAdd32, opBranchLtK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 165: // opAdd32, opJump
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 166: // opAdd32, opReturn
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 167: // opAdd32K, opMove
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 168: // opAdd32K, opConst
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 169: // opAdd32K, opAdd32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 170: // opAdd32K, opAdd32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 171: // opAdd32K, opSub32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 172: // opAdd32K, opAndK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 173: // opAdd32K, opShl32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 174: // opAdd32K, opSelect
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 175: // opAdd32K, opGet1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 176: // opAdd32K, opGetSigned4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 177: // opAdd32K, opPut1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 178: // opAdd32K, opPut4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 179: // opAdd32K, opPut8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 180: // opAdd32K, opLoad8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 181: // opAdd32K, opStore8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 182: // opAdd32K, opBranchEq
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 183: // opAdd32K, opBranchEqK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 184: // opAdd32K, opBranchUlt
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 185: // opAdd32K, opBranchUltK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 186: // opAdd32K, opBranchLtK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 187: // opAdd32K, opJump
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 188: // opAdd32K, opReturn
			{
				*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 189: // opSub32, opMove
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 190: // opSub32, opConst
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 191: // opSub32, opAdd32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 192: // opSub32, opAdd32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 193: // opSub32, opSub32
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 194: // opSub32, opAndK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 195: // opSub32, opShl32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 196: // opSub32, opSelect
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 197: // opSub32, opGet1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 198: // opSub32, opGetSigned4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 199: // opSub32, opPut1
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 200: // opSub32, opPut4
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 201: // opSub32, opPut8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 202: // opSub32, opLoad8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 203: // opSub32, opStore8
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 204: // opSub32, opBranchEq
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 205: // opSub32, opBranchEqK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 206: // opSub32, opBranchUlt
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 207: // opSub32, opBranchUltK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 208: // opSub32, opBranchLtK
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 209: // opSub32, opJump
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 210: // opSub32, opReturn
			{
				*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 211: // opAndK, opMove
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 212: // opAndK, opConst
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 213: // opAndK, opAdd32
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 214: // opAndK, opAdd32K
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 215: // opAndK, opSub32
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 216: // opAndK, opAndK
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 217: // opAndK, opShl32K
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 218: // opAndK, opSelect
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 219: // opAndK, opGet1
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 220: // opAndK, opGetSigned4
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 221: // opAndK, opPut1
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 222: // opAndK, opPut4
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 223: // opAndK, opPut8
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 224: // opAndK, opLoad8
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 225: // opAndK, opStore8
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 226: // opAndK, opBranchEq
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 227: // opAndK, opBranchEqK
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 228: // opAndK, opBranchUlt
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 229: // opAndK, opBranchUltK
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 230: // opAndK, opBranchLtK
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 231: // opAndK, opJump
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 232: // opAndK, opReturn
			{
				*r.at(in.a) = r.get(in.b) & in.constant()
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 233: // opShl32K, opMove
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 234: // opShl32K, opConst
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 235: // opShl32K, opAdd32
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 236: // opShl32K, opAdd32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 237: // opShl32K, opSub32
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 238: // opShl32K, opAndK
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 239: // opShl32K, opShl32K
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 240: // opShl32K, opSelect
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 241: // opShl32K, opGet1
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 242: // opShl32K, opGetSigned4
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 243: // opShl32K, opPut1
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 244: // opShl32K, opPut4
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 245: // opShl32K, opPut8
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 246: // opShl32K, opLoad8
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 247: // opShl32K, opStore8
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 248: // opShl32K, opBranchEq
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 249: // opShl32K, opBranchEqK
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 250: // opShl32K, opBranchUlt
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 251: // opShl32K, opBranchUltK
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 252: // opShl32K, opBranchLtK
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 253: // opShl32K, opJump
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 254: // opShl32K, opReturn
			{
				*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 255: // opShr32K, opMove
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 256: // opShr32K, opConst
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 257: // opShr32K, opAdd32
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 258: // opShr32K, opAdd32K
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 259: // opShr32K, opSub32
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 260: // opShr32K, opAndK
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 261: // opShr32K, opShl32K
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 262: // opShr32K, opSelect
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 263: // opShr32K, opGet1
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 264: // opShr32K, opGetSigned4
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 265: // opShr32K, opPut1
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 266: // opShr32K, opPut4
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 267: // opShr32K, opPut8
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 268: // opShr32K, opLoad8
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 269: // opShr32K, opStore8
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 270: // opShr32K, opBranchEq
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 271: // opShr32K, opBranchEqK
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 272: // opShr32K, opBranchUlt
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 273: // opShr32K, opBranchUltK
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 274: // opShr32K, opBranchLtK
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 275: // opShr32K, opJump
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 276: // opShr32K, opReturn
			{
				*r.at(in.a) = int64(int32(uint32(r.get(in.b)) >> (in.constant() & 31)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 277: // opGet1, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 278: // opGet1, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 279: // opGet1, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 280: // opGet1, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 281: // opGet1, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 282: // opGet1, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 283: // opGet1, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 284: // opGet1, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 285: // opGet1, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 286: // opGet1, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 287: // opGet1, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 288: // opGet1, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 289: // opGet1, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 290: // opGet1, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 291: // opGet1, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 292: // opGet1, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 293: // opGet1, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 294: // opGet1, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 295: // opGet1, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 296: // opGet1, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 297: // opGet1, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 298: // opGet1, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 299: // opGet8, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 300: // opGet8, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 301: // opGet8, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 302: // opGet8, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 303: // opGet8, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 304: // opGet8, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 305: // opGet8, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 306: // opGet8, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 307: // opGet8, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 308: // opGet8, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 309: // opGet8, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 310: // opGet8, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 311: // opGet8, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 312: // opGet8, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 313: // opGet8, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 314: // opGet8, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 315: // opGet8, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 316: // opGet8, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 317: // opGet8, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 318: // opGet8, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 319: // opGet8, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 320: // opGet8, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(load64(unsafe.Add(m.memoryStart, i)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 321: // opGetSigned4, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 322: // opGetSigned4, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 323: // opGetSigned4, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 324: // opGetSigned4, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 325: // opGetSigned4, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 326: // opGetSigned4, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 327: // opGetSigned4, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 328: // opGetSigned4, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 329: // opGetSigned4, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 330: // opGetSigned4, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 331: // opGetSigned4, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 332: // opGetSigned4, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 333: // opGetSigned4, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 334: // opGetSigned4, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 335: // opGetSigned4, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 336: // opGetSigned4, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 337: // opGetSigned4, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 338: // opGetSigned4, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 339: // opGetSigned4, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 340: // opGetSigned4, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 341: // opGetSigned4, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 342: // opGetSigned4, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 343: // opPut1, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 344: // opPut1, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 345: // opPut1, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 346: // opPut1, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 347: // opPut1, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 348: // opPut1, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 349: // opPut1, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 350: // opPut1, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 351: // opPut1, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 352: // opPut1, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 353: // opPut1, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 354: // opPut1, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 355: // opPut1, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 356: // opPut1, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 357: // opPut1, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 358: // opPut1, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 359: // opPut1, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 360: // opPut1, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 361: // opPut1, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 362: // opPut1, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 363: // opPut1, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 364: // opPut1, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+1 > m.memoryBytes {
					return in, r, out
				}
				*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 365: // opPut4, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 366: // opPut4, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 367: // opPut4, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 368: // opPut4, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 369: // opPut4, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 370: // opPut4, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 371: // opPut4, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 372: // opPut4, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 373: // opPut4, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 374: // opPut4, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 375: // opPut4, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 376: // opPut4, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 377: // opPut4, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 378: // opPut4, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 379: // opPut4, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 380: // opPut4, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 381: // opPut4, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 382: // opPut4, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 383: // opPut4, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 384: // opPut4, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 385: // opPut4, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 386: // opPut4, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+4 > m.memoryBytes {
					return in, r, out
				}
				store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 387: // opPut8, opMove
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 388: // opPut8, opConst
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 389: // opPut8, opAdd32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 390: // opPut8, opAdd32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 391: // opPut8, opSub32
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 392: // opPut8, opAndK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 393: // opPut8, opShl32K
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 394: // opPut8, opSelect
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 395: // opPut8, opGet1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 396: // opPut8, opGetSigned4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 397: // opPut8, opPut1
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 398: // opPut8, opPut4
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 399: // opPut8, opPut8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 400: // opPut8, opLoad8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 401: // opPut8, opStore8
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 402: // opPut8, opBranchEq
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 403: // opPut8, opBranchEqK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 404: // opPut8, opBranchUlt
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 405: // opPut8, opBranchUltK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 406: // opPut8, opBranchLtK
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 407: // opPut8, opJump
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 408: // opPut8, opReturn
			{
				i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
				if i+8 > m.memoryBytes {
					return in, r, out
				}
				store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 409: // opLoad8, opMove
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 410: // opLoad8, opConst
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 411: // opLoad8, opAdd32
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 412: // opLoad8, opAdd32K
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 413: // opLoad8, opSub32
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 414: // opLoad8, opAndK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 415: // opLoad8, opShl32K
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 416: // opLoad8, opSelect
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 417: // opLoad8, opGet1
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 418: // opLoad8, opGetSigned4
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 419: // opLoad8, opPut1
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 420: // opLoad8, opPut4
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 421: // opLoad8, opPut8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 422: // opLoad8, opLoad8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 423: // opLoad8, opStore8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 424: // opLoad8, opBranchEq
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 425: // opLoad8, opBranchEqK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 426: // opLoad8, opBranchUlt
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 427: // opLoad8, opBranchUltK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 428: // opLoad8, opBranchLtK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 429: // opLoad8, opJump
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 430: // opLoad8, opReturn
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
		case 431: // opStore8, opMove
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b)
		case 432: // opStore8, opConst
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = in.constant()
		case 433: // opStore8, opAdd32
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + r.get(in.c)))
		case 434: // opStore8, opAdd32K
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) + in.constant()))
		case 435: // opStore8, opSub32
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b) - r.get(in.c)))
		case 436: // opStore8, opAndK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = r.get(in.b) & in.constant()
		case 437: // opStore8, opShl32K
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*r.at(in.a) = int64(int32(r.get(in.b)) << (in.constant() & 31))
		case 438: // opStore8, opSelect
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			value, otherwise := r.get(in.c), r.get(in.d)
			if r.get(in.b) == 0 {
				value = otherwise
			}
			*r.at(in.a) = value
		case 439: // opStore8, opGet1
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(*(*byte)(unsafe.Add(m.memoryStart, i)))
		case 440: // opStore8, opGetSigned4
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			*r.at(in.a) = int64(int32(load32(unsafe.Add(m.memoryStart, i))))
		case 441: // opStore8, opPut1
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+1 > m.memoryBytes {
				return in, r, out
			}
			*(*byte)(unsafe.Add(m.memoryStart, i)) = byte(r.get(in.a))
		case 442: // opStore8, opPut4
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+4 > m.memoryBytes {
				return in, r, out
			}
			store32(unsafe.Add(m.memoryStart, i), uint32(r.get(in.a)))
		case 443: // opStore8, opPut8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(uint32(r.get(in.b))) + uint64(uint32(in.c))
			if i+8 > m.memoryBytes {
				return in, r, out
			}
			store64(unsafe.Add(m.memoryStart, i), uint64(r.get(in.a)))
		case 444: // opStore8, opLoad8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			*r.at(in.a) = int64(load64(unsafe.Add(m.flatStart, i)))
		case 445: // opStore8, opStore8
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			i := uint64(r.get(in.b) + int64(in.c) - m.base)
			if i >= m.flatLimit {
				return in, r, out
			}
			m.stackAccesses[in.d] += flag(i < m.stackBytes)
			store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
		case 446: // opStore8, opBranchEq
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == r.get(in.c) {
				goto holds
			}
			goto fails
		case 447: // opStore8, opBranchEqK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) == int64(in.c) {
				goto holds
			}
			goto fails
		case 448: // opStore8, opBranchUlt
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(r.get(in.c)) {
				goto holds
			}
			goto fails
		case 449: // opStore8, opBranchUltK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if uint64(r.get(in.b)) < uint64(in.c) {
				goto holds
			}
			goto fails
		case 450: // opStore8, opBranchLtK
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			if r.get(in.b) < int64(in.c) {
				goto holds
			}
			goto fails
		case 451: // opStore8, opJump
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			*out, in = uint32(in.a), in.skip(in.d)
			goto stepped
		case 452: // opStore8, opReturn
			{
				i := uint64(r.get(in.b) + int64(in.c) - m.base)
				if i >= m.flatLimit {
					return in, r, out
				}
				m.stackAccesses[in.d] += flag(i < m.stackBytes)
				store64(unsafe.Add(m.flatStart, i), uint64(r.get(in.a)))
			}
			in = in.skip(instrSize)
			result := r.get(in.b)
			m.sp += in.constant()
			m.depth--
			*out, in = uint32(in.a), m.call(m.depth)
			r = window{unsafe.Pointer(r.at(-in.b))}
			*r.at(in.a) = result
			in = in.skip(instrSize)
			goto stepped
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
