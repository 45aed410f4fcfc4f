package interp

//go:generate go test -run LoopIsCurrent . -update

// Most of the loop's time goes to mispredicted dispatches. So an instruction
// among firsts that is followed by one among seconds shares a dispatch with it.
// These are the commonest ones in compiled C and C++.
var (
	firsts = [...]opcode{
		opMove, opConst, opAdd32, opAdd32K, opSub32, opAndK, opShl32K, opShr32K,
		opGet1, opGet8, opGetSigned4, opPut1, opPut4, opPut8, opLoad8, opStore8,
	}
	seconds = [...]opcode{
		opMove, opConst, opAdd32, opAdd32K, opSub32, opAndK, opShl32K, opSelect,
		opGet1, opGetSigned4, opPut1, opPut4, opPut8, opLoad8, opStore8,
		opBranchEq, opBranchEqK, opBranchUlt, opBranchUltK, opBranchLtK, opJump, opReturn,
	}
)

const firstPair = opHalt + 1

func pair(first, second int) opcode { return firstPair + opcode(first*len(seconds)+second) }

// unfused returns the opcode of a pair's first instruction, and any other as it is.
func (op opcode) unfused() opcode {
	if op < firstPair {
		return op
	}
	return firsts[int(op-firstPair)/len(seconds)]
}

// fuse gives the first of each pair the pair's opcode. The second stays, for a
// jump to it, and for a return to the loop after the first was finished outside.
func fuse(instrs []instr) {
	var pairs [firstPair][firstPair]opcode
	for i, first := range firsts {
		for j, second := range seconds {
			pairs[first][second] = pair(i, j)
		}
	}
	for i := range len(instrs) - 1 {
		instrs[i].op = max(instrs[i].op, pairs[instrs[i].op][instrs[i+1].op])
	}
}
