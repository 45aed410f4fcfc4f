package ir

import (
	"math"
	"strings"
)

var (
	opsByName = byName(opNames, map[string]Op{
		"TIMES": Mul, "DIVIDE": Div, "+": Plus, "-": Minus, "−": Minus, "*": Mul, "/": Div,
	})
	relsByName = byName(relNames, map[string]Rel{
		"=": EQ, "==": EQ, "!=": NE, "<>": NE, "≠": NE, "<": LT, ">": GT, "<=": LE, "≤": LE, ">=": GE, "≥": GE,
	})
)

func byName[T Op | Rel](names []string, synonyms map[string]T) map[string]T {
	for i, name := range names {
		synonyms[name] = T(i)
	}
	return synonyms
}

// expKeyword returns the keyword of the expression that starts here, or "".
func (p *parser) expKeyword() string {
	if p.tok.kind != word || p.next.kind == endOfFile || p.next.is(",") || p.next.is(")") || p.next.is("]") {
		return ""
	}
	switch keyword := strings.ToUpper(p.tok.text); keyword {
	case "CONST", "NAME", "TEMP", "BINOP", "UNOP", "MEM", "CALL", "ESEQ", "SELECT":
		return keyword
	}
	return ""
}

func (p *parser) rel() Rel {
	rel, ok := relsByName[strings.ToUpper(p.tok.text)]
	if !p.advanceIf(ok) {
		p.want("a comparison such as EQ or LT")
	}
	return rel
}

func (p *parser) op(unary bool, what string) Op {
	op, ok := opsByName[strings.ToUpper(p.tok.text)]
	if !p.advanceIf(ok && op.Unary() == unary) {
		p.want(what)
	}
	return op
}

func (p *parser) nextExp() Exp {
	p.expect(",")
	return p.exp()
}

func (p *parser) exp() Exp {
	keyword, pos := p.expKeyword(), p.tok.pos
	if keyword == "" {
		switch {
		case p.tok.isNumber():
			return &Const{pos, p.number()}
		case p.tok.kind != word || p.next.is("("):
			p.want("an expression")
		}
		return p.temp(pos)
	}
	p.advance()
	switch keyword {
	case "CONST":
		return &Const{pos, operand(p, p.number)}
	case "NAME":
		return &Name{pos, operand(p, p.name)}
	case "TEMP":
		return operand(p, func() *Temp { return p.temp(pos) })
	}
	p.enter()
	e := p.expOperands(keyword, pos)
	p.expect(")")
	p.depth--
	return e
}

// expOperands reads from after the keyword to before the closing parenthesis.
func (p *parser) expOperands(keyword string, pos Pos) Exp {
	if keyword == "MEM" {
		mem := p.memAttributes(pos)
		p.expect("(")
		mem.Addr = p.exp()
		return mem
	}
	p.expect("(")
	switch keyword {
	case "BINOP":
		return &BinOp{pos, p.op(false, "a binary operator such as PLUS"), p.nextExp(), p.nextExp()}
	case "UNOP":
		return &UnOp{pos, p.op(true, "a unary operator such as SEXT32"), p.nextExp()}
	case "ESEQ":
		return &ESeq{pos, p.stm(), p.nextExp()}
	case "SELECT":
		return &Select{pos, p.rel(), p.nextExp(), p.nextExp(), p.nextExp(), p.nextExp()}
	}
	call := &Call{Pos: pos, Func: p.exp()}
	p.remaining(func() { call.Args = append(call.Args, p.exp()) })
	return call
}

func (p *parser) memAttributes(pos Pos) *Mem {
	mem := &Mem{Pos: pos, Size: WordSize}
	if !p.accept("[") {
		return mem
	}
	mem.Size = int(p.number())
	mem.Signed = p.acceptKeyword("SIGNED")
	if p.acceptKeyword("IN") {
		if mem.Memory = p.name(); mem.Memory == "" {
			p.fail(pos, "the name of a memory must not be empty")
		}
		if p.acceptKeyword("AT") {
			offset := p.number()
			if offset < 0 || offset > math.MaxUint32 {
				p.fail(pos, "the offset after AT must fit in 32 bits, unsigned")
			}
			mem.Offset = uint32(offset)
		}
	}
	p.expect("]")
	return mem
}
