package ir

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/files/textfile"
	"github.com/tracesched/tracesched/ir/internal/attempt"
)

// Parse reads the text form. Statements outside any PROC become the body of
// main, and a lone expression its result. A syntax error is an [*Error].
// Parse does not resolve names: [Verify] does.
func Parse(file string, r io.Reader) (*Program, error) {
	text, err := textfile.ReadAll(r, MaxSourceBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	p := &parser{lexer: lexer{file: file, rest: text, pos: Pos{1, 1}}, program: &Program{File: file}, memories: map[string]*Memory{}}
	if fault := attempt.Catch[Error](p.items); fault != nil {
		return nil, fault
	}
	p.resolveFPAliases()
	return p.program, nil
}

func (p *parser) items() {
	p.next = p.scan()
	for p.advance(); p.tok.kind != endOfFile; {
		p.item()
	}
}

// No word is reserved, so the parser looks one token ahead to tell a keyword from a name.
type parser struct {
	lexer
	tok, next token
	depth     int
	program   *Program
	memories  map[string]*Memory
	fragment  *Proc
	fpAliases []*Temp // each $fp without quotes
}

func (p *parser) advance() token {
	tok := p.tok
	p.tok, p.next = p.next, p.scan()
	return tok
}

func (p *parser) want(what string) { p.fail(p.tok.pos, fmt.Sprintf("want %s, found %s", what, p.tok)) }

func (p *parser) advanceIf(found bool) bool {
	if found {
		p.advance()
	}
	return found
}

func (p *parser) accept(symbol string) bool         { return p.advanceIf(p.tok.is(symbol)) }
func (p *parser) acceptKeyword(keyword string) bool { return p.advanceIf(p.tok.isKeyword(keyword)) }

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.want(strconv.Quote(symbol))
	}
}

// list reads items separated by commas, up to the closing symbol.
func (p *parser) list(closing string, item func()) {
	for !p.accept(closing) {
		item()
		p.endItem(closing)
	}
}

func (p *parser) endItem(closing string) {
	if !p.tok.is(closing) && !p.accept(",") {
		p.want(fmt.Sprintf(`"," or %q`, closing))
	}
}

func (p *parser) name() string {
	if !p.tok.isName() {
		p.want("a name")
	}
	return p.advance().text
}

func (p *parser) tempName() string {
	for _, special := range []string{FP, RV} {
		if p.acceptKeyword(special) {
			return special
		}
	}
	return p.name()
}

func (p *parser) temp(pos Pos) *Temp {
	bare := p.tok.kind == word
	temp := &Temp{pos, p.tempName()}
	if bare && temp.Name == fpAlias {
		p.fpAliases = append(p.fpAliases, temp)
	}
	return temp
}

func (p *parser) text() string {
	if p.tok.kind != quoted {
		p.want("a string in double quotes")
	}
	return p.advance().text
}

// number reads a decimal word, or up to 64 bits in hexadecimal.
func (p *parser) number() int64 {
	if !p.tok.isNumber() {
		p.want("a number")
	}
	unsigned, negative := strings.CutPrefix(p.tok.text, "-")
	n, err := strconv.ParseInt(p.tok.text, 10, 64)
	if digits, isHex := strings.CutPrefix(strings.ToLower(unsigned), "0x"); isHex {
		var bits uint64
		bits, err = strconv.ParseUint(digits, 16, 64)
		if n = int64(bits); negative {
			n = -n
		}
	}
	if err != nil {
		p.want("a whole number that fits in 64 bits")
	}
	p.advance()
	return n
}

func (p *parser) item() {
	pos := p.tok.pos
	switch {
	case p.acceptKeyword("PROC"):
		p.program.Procs = append(p.program.Procs, p.proc(pos))
	case p.acceptKeyword("STRING"):
		data := NewString(p.name(), p.text())
		data.Pos = pos
		p.program.Data = append(p.program.Data, data)
	case p.acceptKeyword("DATA"):
		p.program.Data = append(p.program.Data, p.data(pos))
	case p.acceptKeyword("MEMORY"):
		memory := &Memory{Pos: pos, Name: p.name(), Size: p.number(), Max: p.number()}
		p.program.Memories, p.memories[memory.Name] = append(p.program.Memories, memory), memory
	case p.acceptKeyword("INIT"):
		memory := p.memories[p.name()]
		if memory == nil {
			p.fail(pos, "INIT must name a MEMORY that stands before it")
		}
		memory.Segments = append(memory.Segments, Segment{p.number(), []byte(p.text())})
	default:
		p.fragmentItem()
	}
}

func (p *parser) fragmentItem() {
	pos := p.tok.pos
	if p.fragment == nil {
		p.fragment = &Proc{Pos: pos, Name: Main, Fragment: true}
		p.program.Procs = append(p.program.Procs, p.fragment)
		if p.skipStatementNumber(); p.expKeyword() != "" {
			p.fragment.Body = []Stm{&Move{pos, &Temp{pos, RV}, p.exp()}}
			if p.tok.is("[") || p.expKeyword() != "" || p.stmKeyword() != "" {
				p.fail(pos, "an expression may stand only alone: among statements, put EXP(...) around it")
			}
			return
		}
	}
	p.fragment.Body = append(p.fragment.Body, p.stm())
	p.accept(",")
}

func (p *parser) proc(pos Pos) *Proc {
	proc := &Proc{Pos: pos, Name: p.name()}
	p.expect("(")
	p.list(")", func() { proc.Formals = append(proc.Formals, p.tempName()) })
	if p.acceptKeyword("FRAME") {
		proc.Frame = p.number()
	}
	for !p.acceptKeyword("END") {
		if p.tok.kind == endOfFile || p.tok.isKeyword("PROC") {
			p.want(fmt.Sprintf("the END of procedure %s, which starts on line %d", proc.Name, pos.Line))
		}
		proc.Body = append(proc.Body, p.stm())
		p.accept(",")
	}
	return proc
}

func (p *parser) data(pos Pos) *Data {
	data := &Data{Pos: pos, Name: p.name(), Size: p.number()}
	for more := p.accept("="); more; more = p.accept(",") {
		switch {
		case p.tok.kind == quoted:
			data.Bytes = append(data.Bytes, p.text()...)
		case p.acceptKeyword("NAME"):
			data.Refs = append(data.Refs, Ref{len(data.Bytes), operand(p, p.name)})
			data.Bytes = append(data.Bytes, make([]byte, WordSize)...)
		default:
			p.acceptKeyword("CONST")
			data.Bytes = binary.LittleEndian.AppendUint64(data.Bytes, uint64(operand(p, p.number)))
		}
	}
	return data
}

// operand reads the one operand of a keyword, with or without parentheses.
func operand[T string | int64 | *Temp](p *parser, read func() T) T {
	if !p.accept("(") {
		return read()
	}
	value := read()
	p.expect(")")
	return value
}
