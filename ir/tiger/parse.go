package tiger

import (
	"fmt"
	"strconv"

	"github.com/tracesched/tracesched/ir"
)

type parser struct {
	lexer
	tok token
	depth
}

func parse(text string) exp {
	p := &parser{lexer: lexer{text, ir.Pos{Line: 1, Col: 1}}}
	p.advance()
	e := p.exp()
	if p.tok.kind != endToken {
		p.want("an operator or the end of the file")
	}
	return e
}

func (p *parser) advance() (tok token) {
	tok, p.tok = p.tok, p.scan()
	return tok
}

func (p *parser) want(what string) { fail(p.tok, fmt.Sprintf("want %s, found %s", what, p.tok)) }

func (p *parser) skip(symbol string) bool {
	found := p.tok.is(symbol)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.skip(symbol) {
		p.want(strconv.Quote(symbol))
	}
}

func (p *parser) name() token {
	if p.tok.kind != nameToken {
		p.want("a name")
	}
	return p.advance()
}

// list reads items, perhaps none, up to and with the closing symbol.
func list[T exp](p *parser, item func() T, separator, closing string) (items []T) {
	for !p.skip(closing) {
		if len(items) > 0 && !p.skip(separator) {
			p.want(fmt.Sprintf("%q or %q", separator, closing))
		}
		items = append(items, item())
	}
	return items
}

func (p *parser) after(symbol string) exp {
	p.expect(symbol)
	return p.exp()
}

const comparing, negating = 3, 6

var precedence = map[string]int{
	"|": 1, "&": 2, "=": comparing, "<>": comparing, "<": comparing, ">": comparing, "<=": comparing, ">=": comparing,
	"+": 4, "-": 4, "*": 5, "/": 5,
}

func (p *parser) exp() exp { return p.operators(1) }

// operators reads an expression whose operators have a precedence of lowest or more.
func (p *parser) operators(lowest int) exp {
	p.enter(p.tok)
	defer p.leave()
	e := p.operand()
	for previous := 0; p.tok.kind == symbolToken && precedence[p.tok.text] >= lowest; {
		level := precedence[p.tok.text]
		if level == comparing && previous == comparing {
			fail(p.tok, "comparisons do not chain: add parentheses")
		}
		op := p.advance()
		e, previous = &opExp{token: op, left: e, right: p.operators(level + 1)}, level
	}
	return e
}

func (p *parser) operand() exp {
	start := p.tok
	switch at := start.Pos; {
	case start.kind == numberToken:
		return p.number(at, "")
	case start.kind == stringToken:
		return &stringExp{at, p.advance().text}
	case start.kind == nameToken:
		p.refuseExtension(p.advance())
		return p.named(start)
	case p.skip("-"):
		if p.tok.kind == numberToken {
			return p.number(at, "-")
		}
		return &opExp{token: start, left: &intExp{at, 0}, right: p.operators(negating)}
	case p.skip("nil"):
		return &nilExp{at}
	case p.skip("break"):
		return &breakExp{at}
	case p.skip("("):
		return &seqExp{at, list(p, p.exp, ";", ")")}
	case p.skip("if"):
		e := &ifExp{Pos: at, test: p.exp(), then: p.after("then")}
		if p.skip("else") {
			e.otherwise = p.exp()
		}
		return e
	case p.skip("while"):
		return &whileExp{at, p.exp(), p.after("do")}
	case p.skip("for"):
		index := &variable{typedName: typedName{token: p.name()}, readOnly: true}
		return &forExp{at, index, p.after(":="), p.after("to"), p.after("do")}
	case p.skip("let"):
		return &letExp{at, p.decs(), &seqExp{at, list(p, p.exp, ";", "end")}}
	}
	p.want("an expression")
	return nil
}

func (p *parser) number(at ir.Pos, sign string) exp {
	value, err := strconv.ParseInt(sign+p.advance().text, 10, 64)
	if err != nil {
		fail(at, "this number does not fit in 64 bits")
	}
	return &intExp{at, value}
}

// named reads a call, a new record or array, a place, or an assignment to one.
func (p *parser) named(name token) exp {
	switch {
	case p.skip("("):
		return &callExp{token: name, args: list(p, p.exp, ",", ")")}
	case p.skip("{"):
		e := &recordExp{token: name}
		e.values = list(p, func() exp {
			e.names = append(e.names, p.name())
			return p.after("=")
		}, ",", "}")
		return e
	}
	var place exp = &varExp{token: name}
	for {
		switch at := p.tok.Pos; {
		case p.skip("."):
			place = &fieldExp{token: p.name(), record: place}
		case p.skip("["):
			index := p.exp()
			p.expect("]")
			if _, bare := place.(*varExp); bare && p.skip("of") {
				return &arrayExp{name, index, p.exp()}
			}
			place = &subscriptExp{at, place, index}
		case p.skip(":="):
			return &assignExp{at, place, p.exp()}
		default:
			return place
		}
	}
}
