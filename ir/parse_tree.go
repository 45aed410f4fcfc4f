package ir

import (
	"fmt"
	"math"
	"slices"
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

func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.fail(p.tok.pos, fmt.Sprintf("trees nest more than %d deep", MaxNesting))
	}
}

func (p *parser) skipStatementNumber() {
	if p.tok.is("[") && p.next.isNumber() {
		p.advance()
		p.number()
		p.expect("]")
	}
}

// stmKeyword returns the keyword of the statement that starts here, or "".
func (p *parser) stmKeyword() string {
	switch keyword := strings.ToUpper(p.tok.text); keyword {
	case "MOVE", "EXP", "EXPR", "ESTMT", "SEQ", "LABEL", "JUMP", "CJUMP", "SWITCH", "RETURN", "CHECK", "TRAP":
		if p.tok.kind == word {
			return keyword
		}
	}
	return ""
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

func (p *parser) stm() Stm {
	p.skipStatementNumber()
	keyword, pos := p.stmKeyword(), p.tok.pos
	if keyword == "" {
		if p.expKeyword() != "" {
			p.want("a statement (an expression needs EXP(...) around it)")
		}
		p.want("a statement")
	}
	p.advance()
	switch keyword {
	case "LABEL":
		return &Label{pos, operand(p, p.name)}
	case "RETURN":
		return &Return{pos}
	case "JUMP":
		return p.jump(pos)
	}
	p.enter()
	p.expect("(")
	s := p.stmOperands(keyword, pos)
	p.depth--
	return s
}

// stmOperands reads from after the opening parenthesis to after the closing one.
func (p *parser) stmOperands(keyword string, pos Pos) (s Stm) {
	switch keyword {
	case "SEQ":
		seq := &Seq{Pos: pos}
		p.list(")", func() { seq.Stms = append(seq.Stms, p.stm()) })
		return seq
	case "MOVE":
		s = &Move{pos, p.exp(), p.nextExp()}
	case "CJUMP":
		s = &CJump{pos, p.rel(), p.nextExp(), p.nextExp(), p.nextLabel(), p.nextLabel()}
	case "SWITCH":
		index := p.exp()
		labels := p.labels()
		if len(labels) == 0 {
			p.want("a default label")
		}
		s = &Switch{pos, index, labels[0], labels[1:]}
	case "CHECK":
		check := &Check{Pos: pos, Rel: p.rel(), Left: p.nextExp(), Right: p.nextExp()}
		p.expect(",")
		check.Cause, s = p.text(), check
	case "TRAP":
		s = &Trap{pos, p.text()}
	default:
		s = &Eval{pos, p.exp()}
	}
	p.expect(")")
	return s
}

func (p *parser) jump(pos Pos) Stm {
	if !p.accept("(") {
		return &Jump{pos, p.label()}
	}
	p.enter()
	bare, written := p.expKeyword() == "" && p.tok.isName(), p.tok.text
	addr := Exp(&Temp{p.tok.pos, written})
	if bare && p.next.is(")") {
		p.advance() // a label may look like a number, or like fp
	} else {
		addr = p.exp()
	}
	labels := p.labels()
	p.expect(")")
	p.depth--
	name, direct := addr.(*Name)
	switch {
	case bare && (len(labels) == 0 || len(labels) == 1 && labels[0] == written):
		return &Jump{pos, written}
	case direct && len(labels) > 0 && !slices.Contains(labels, name.Name):
		p.fail(pos, fmt.Sprintf("label %s is not in the jump's own list", name.Name))
	case direct:
		return &Jump{pos, name.Name}
	case len(labels) == 0:
		p.fail(pos, "a computed JUMP must list the labels that it may go to")
	}
	return &ComputedJump{pos, addr, labels}
}

// label reads a jump's target, which may follow the word NAME.
func (p *parser) label() string {
	if p.tok.isKeyword("NAME") && p.next.pos.Line == p.tok.pos.Line && (p.next.isName() || p.next.is("(")) {
		p.advance()
		return operand(p, p.name)
	}
	return p.name()
}

func (p *parser) nextLabel() string {
	p.expect(",")
	return p.label()
}

func (p *parser) labels() (labels []string) {
	p.remaining(func() { labels = append(labels, p.label()) })
	return labels
}

// remaining reads the remaining operands, which may stand in square brackets.
func (p *parser) remaining(item func()) {
	for p.accept(",") && !p.tok.is(")") {
		if p.accept("[") {
			p.list("]", item)
			return
		}
		item()
	}
}

func (p *parser) rel() Rel {
	rel, ok := relsByName[strings.ToUpper(p.tok.text)]
	if !ok {
		p.want("a comparison such as EQ or LT")
	}
	p.advance()
	return rel
}

func (p *parser) op(unary bool, what string) Op {
	op, ok := opsByName[strings.ToUpper(p.tok.text)]
	if !ok || op.Unary() != unary {
		p.want(what)
	}
	p.advance()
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
		return &Temp{pos, p.tempName()}
	}
	p.advance()
	switch keyword {
	case "CONST":
		return &Const{pos, operand(p, p.number)}
	case "NAME":
		return &Name{pos, operand(p, p.name)}
	case "TEMP":
		return &Temp{pos, operand(p, p.tempName)}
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
		mem.Memory = p.name()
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
