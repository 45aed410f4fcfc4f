package ir

import (
	"fmt"
	"slices"
	"strings"
)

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
	case "SEQ":
		return p.seq(pos)
	}
	p.enter()
	p.expect("(")
	s := p.stmOperands(keyword, pos)
	p.depth--
	return s
}

// seq reads from after the keyword. Like [Seq.Each], it keeps its own stack.
func (p *parser) seq(pos Pos) *Seq {
	var open []*Seq
	begin := func(pos Pos) {
		p.enter()
		p.expect("(")
		open = append(open, &Seq{Pos: pos})
	}
	for begin(pos); ; {
		var s Stm
		if p.accept(")") {
			p.depth--
			closed := open[len(open)-1]
			if s, open = closed, open[:len(open)-1]; len(open) == 0 {
				return closed
			}
		} else if p.skipStatementNumber(); p.tok.isKeyword("SEQ") {
			begin(p.advance().pos)
			continue
		} else {
			s = p.stm()
		}
		parent := open[len(open)-1]
		parent.Stms = append(parent.Stms, s)
		p.endItem(")")
	}
}

// stmOperands reads from after the opening parenthesis to after the closing one.
func (p *parser) stmOperands(keyword string, pos Pos) (s Stm) {
	switch keyword {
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
		if p.next.pos.Line != p.tok.pos.Line {
			return &Jump{pos, p.name()} // a label may be called name
		}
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
		p.fail(pos, noTargets)
	}
	return &ComputedJump{pos, addr, labels}
}

// label reads a jump's target, which may follow the word NAME.
func (p *parser) label() string {
	if p.tok.isKeyword("NAME") && (p.next.isName() || p.next.is("(")) {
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
