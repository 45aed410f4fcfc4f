// Package machine says what blocks cost on the model machine: instructions,
// spills, saves, prologues and epilogues. It assigns no registers and emits no
// code. docs/costs.md explains the options, and convention.txtar and nonlocal.txtar
// in cmd/experiment/testdata work examples out by hand.
//
// # Instructions
//
// Besides its operands, a tree takes:
//
//	TEMP            0, or a load if it is spilled
//	CONST           1, or 2 beyond 32 bits; 0 for zero, and for 16 signed bits as an
//	                address offset or a second operand (either one, if they may swap)
//	NAME            1; 0 as a callee or a jump target
//	BINOP, UNOP     1, as do a load, a store, JUMP, CJUMP, CHECK and TRAP
//	SELECT          2; 1 if it gives 1 or 0
//	MOVE to a temp  1, or 0 if the source takes an instruction; a store if the temp is spilled
//	SWITCH          3
//	CALL            1; a move or a store for each argument; a move of the result; the saves
//	prologue        4: move two pointers, and store the return address and the caller's fp
//	epilogue        4: load those, move the stack pointer, and return
//
// A procedure with no call, local, spill, save or mention of fp has no frame, and
// only the return. A built-in costs its call alone. That temps and locals start at 0 is free.
//
// # Registers
//
// Temps are taken in order of weight: each mention counts 1, times 8 for each loop
// around it, up to 8 loops. Ties go to formals, and then to the first mentioned. No
// profile is used. A temp gets a register if fewer than N are taken wherever it is
// live. Otherwise it is spilled for the whole procedure, to a word of its own: each read is
// a load, and each assignment a store. Ranges are not split, nor moves coalesced. Arguments,
// the result, parts of expressions, unread values and the two pointers have registers besides the N.
//
// # Arguments
//
// The caller stores each stack argument. A formal that is live on entry costs the callee
// a store if it comes in a register and is spilled, and a load if it comes on the stack
// and gets a register.
//
// # Saves
//
// A temp is held across a call if it has a register, is live after the call, and is not its result.
//
//   - caller: each held temp is stored before the call and loaded after it, even between two calls in a row.
//   - callee: N/2 registers survive calls, and a held temp gets one or is spilled. A procedure, main
//     too, saves the most that are held across one call, or what its peak use exceeds the other
//     registers by, whichever is more.
//   - windows: each activation, even of a leaf, takes one of 8 windows. A call that finds none free
//     stores the oldest, and a return to a stored one loads it: N+2 words each time, charged to the
//     function whose entry or return moved them. A frame takes 1 instruction to make and 2 to
//     leave, and has room for the window if the procedure calls.
//   - interproc: a procedure overwrites its peak number of registers, or the temps held across a call
//     plus what that callee overwrites, whichever is more. A caller saves the held temps that do
//     not fit in the others. An indirect call, or one that can reach a recursion, overwrites all N.
package machine
