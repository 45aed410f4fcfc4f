package unwind

// Inlined code has no return address of its own, so it unwinds straight to its caller's caller. The two frames are one:
// say the caller's takes 32 bytes with %rbx saved, and the callee's 24 with %rbx and %rbp. Then the whole takes 56.
// %rbx is where the caller put it, and %rbp where the callee did, now 32 bytes further from the frame's address.

// Depth returns the bytes of a frame below its return address. It is plain if it counts from
// the stack pointer, and saves registers only at fixed places. Only such frames can be joined.
func (f *FDE) Depth(s *State) (depth int, isPlain bool) {
	initial, err := f.initialState()
	if err != nil || s.frame.expression != "" || s.frame.register != initial.frame.register || f.dataAlign != -initial.frame.offset || f.dataAlign >= 0 {
		return 0, false
	}
	for register, rule := range s.registers {
		if rule != initial.registers[register] && (initial.registers[register] != "" || rule[0]&^63 != saved) {
			return 0, false
		}
	}
	return s.frame.offset - initial.frame.offset, s.frame.offset%f.dataAlign == 0
}

// Joined returns the state of a callee that runs in a caller, whose state is that at its call. Both are plain.
func (f *FDE) Joined(caller, callee *State) *State {
	joined := *caller
	joined.frame.offset, joined.arguments = caller.frame.offset+callee.frame.offset, 0
	for register, rule := range callee.registers {
		if rule != "" && caller.registers[register] == "" {
			words := (&reader{data: []byte(rule), at: 1}).unsigned() - caller.frame.offset/f.dataAlign
			joined.registers[register] = string(appendUnsigned([]byte{rule[0]}, words))
		}
	}
	return &joined
}

// Deeper returns a plain state with more bytes in its frame.
func (s *State) Deeper(bytes int) *State {
	deeper := *s
	deeper.frame.offset += bytes
	return &deeper
}
