package flow

import "github.com/tracesched/tracesched/internal/binary/x86"

// Disassemble returns a block's instructions as they were loaded, each after its offset in the object.
func (p *Program) Disassemble(f, b int) (lines []string) {
	source := p.pieces[f]
	code, offset := source.Code, source.Offset
	if source.function != nil {
		block := source.blocks[b]
		code, offset = code[block.start:block.bodyEnd+block.branch+block.jump], offset+block.start
	}
	return x86.Disassemble(code, offset)
}
