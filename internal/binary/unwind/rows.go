package unwind

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// A Row says how to unwind from its address up to that of the next.
type Row struct {
	Addr int
	*State
}

// A State is how to find the caller's frame and registers.
type State struct {
	frame     frameRule
	registers [maxRegisters]string // for each, the instruction that sets its rule; empty if it has none
	arguments int                  // bytes that a landing pad must pop
}

// A frameRule gives the canonical frame address: by an expression, or else as a register plus an offset.
type frameRule struct {
	register, offset int
	expression       string // its whole instruction
}

// maxRegisters covers the general and the SSE registers, with the return address between them.
const maxRegisters = 33

// The instructions of a program: DW_CFA_ in DWARF. The first three have an operand in their low six bits.
const (
	advance, saved, restore = 0x40, 0x80, 0xc0

	nop, advance1, advance2, advance4                            = 0x00, 0x02, 0x03, 0x04
	savedExtended, restoreExtended, undefined, sameValue, copied = 0x05, 0x06, 0x07, 0x08, 0x09
	rememberState, restoreState                                  = 0x0a, 0x0b
	frameAt, frameRegister, frameOffset, frameExpression         = 0x0c, 0x0d, 0x0e, 0x0f
	savedExpression, savedSigned                                 = 0x10, 0x11
	valueOffset, valueSigned, valueExpression, argumentsSize     = 0x14, 0x15, 0x16, 0x2e
)

// Rows runs the entry's program. It fails for one that would not hold at another address.
func (f *FDE) Rows() ([]Row, error) {
	if f.isSignal || f.codeAlign != 1 {
		return nil, errors.New("it is no ordinary frame")
	}
	initial, err := f.initialState()
	if err != nil {
		return nil, err
	}
	return run(f.program, f.Start, initial)
}

func (c *cie) initialState() (*State, error) {
	if c.state == nil {
		rows, err := run(c.initial, 0, &State{})
		c.state, c.stateErr = rows[len(rows)-1].State, err
	}
	return c.state, c.stateErr
}

func run(program []byte, addr int, initial *State) ([]Row, error) {
	var rows []Row
	var remembered []State
	r, state := &reader{data: program}, *initial
	moveOn := func(by int) {
		if by > 0 {
			rows, addr = append(rows, Row{addr, new(state)}), addr+by
		}
	}
	for !r.isDone() {
		start := r.at
		switch op := r.fixed(1); {
		case op&^63 == advance:
			moveOn(op & 63)
		case advance1 <= op && op <= advance4:
			moveOn(r.fixed(1 << (op - advance1)))
		case op == rememberState:
			remembered = append(remembered, state)
		case op == restoreState && len(remembered) > 0:
			last := len(remembered) - 1
			state.frame, state.registers, remembered = remembered[last].frame, remembered[last].registers, remembered[:last]
		case op != nop:
			state.apply(r, start, op, initial)
		}
	}
	moveOn(1)
	return rows, r.err
}

// apply runs an instruction that changes one rule. Its opcode has been read from start.
func (s *State) apply(r *reader, start, op int, initial *State) {
	register, isRestored := op&63, op&^63 == restore || op == restoreExtended
	switch {
	case op == frameAt:
		s.frame = frameRule{register: r.unsigned(), offset: r.unsigned()}
		return
	case op == frameRegister:
		s.frame = frameRule{register: r.unsigned(), offset: s.frame.offset}
		return
	case op == frameOffset:
		s.frame.offset = r.unsigned()
		return
	case op == frameExpression:
		r.expression()
		s.frame.expression = string(r.data[start:r.at])
		return
	case op == argumentsSize:
		s.arguments = r.unsigned()
		return
	case op&^63 == saved:
		r.unsigned()
	case op&^63 == restore:
	case op == restoreExtended || op == undefined || op == sameValue:
		register = r.unsigned()
	case op == savedExtended || op == copied || op == savedSigned || op == valueOffset || op == valueSigned:
		register, _ = r.unsigned(), r.unsigned()
	case op == savedExpression || op == valueExpression:
		register = r.unsigned()
		r.expression()
	default:
		r.fail(fmt.Errorf("the instruction %#x is not known", op))
	}
	if register >= maxRegisters || r.err != nil {
		r.fail(fmt.Errorf("register %d is not known", register))
	} else if s.registers[register] = string(r.data[start:r.at]); isRestored {
		s.registers[register] = initial.registers[register]
	}
}

func (r *reader) expression() {
	const readsProgramCounter = "\x80" // DW_OP_breg16; an operand that looks like it costs only a function
	if strings.Contains(string(r.bytes(r.unsigned())), readsProgramCounter) {
		r.fail(errors.New("a rule depends on the address"))
	}
}

// appendProgram appends the instructions that give the rows.
func (c *cie) appendProgram(program []byte, rows []Row) []byte {
	state, _ := c.initialState() // Rows has run it before
	addr := rows[0].Addr
	for _, row := range rows {
		if *row.State == *state {
			continue
		}
		if by := row.Addr - addr; by > 63 {
			program = binary.LittleEndian.AppendUint32(append(program, advance4), uint32(by))
		} else if by > 0 {
			program = append(program, byte(advance|by))
		}
		program, state, addr = state.appendChange(program, row.State), row.State, row.Addr
	}
	return program
}

func (s *State) appendChange(program []byte, to *State) []byte {
	switch frame := to.frame; {
	case frame == s.frame:
	case frame.expression != "":
		program = append(program, frame.expression...)
	case frame.register == s.frame.register && s.frame.expression == "":
		program = appendUnsigned(append(program, frameOffset), frame.offset)
	default:
		program = appendUnsigned(appendUnsigned(append(program, frameAt), frame.register), frame.offset)
	}
	for register, rule := range to.registers {
		if rule != s.registers[register] {
			if program = append(program, rule...); rule == "" {
				program = append(program, byte(restore|register))
			}
		}
	}
	if to.arguments != s.arguments {
		program = appendUnsigned(append(program, argumentsSize), to.arguments)
	}
	return program
}
