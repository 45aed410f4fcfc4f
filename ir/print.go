package ir

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Print writes p in the form that [Parse] reads.
func Print(w io.Writer, p *Program) error {
	out := &printer{Writer: bufio.NewWriter(w), quotesFPAlias: sync.OnceValue(func() bool { return !setsFPAlias(p) })}
	for _, d := range p.Data {
		out.data(d)
	}
	for _, m := range p.Memories {
		fmt.Fprintf(out, "MEMORY %s %d %d\n", Quote(m.Name), m.Size, m.Max)
		for _, s := range m.Segments {
			fmt.Fprintf(out, "INIT %s %d %q\n", Quote(m.Name), s.Offset, s.Bytes)
		}
	}
	for i, proc := range p.Procs {
		if i+len(p.Data)+len(p.Memories) > 0 {
			out.write("\n")
		}
		out.proc(proc)
	}
	return out.Flush()
}

// Format returns the text form of one statement or expression.
func Format(n Node) string { return format(n, false) }

// Describe returns the text form of one node, with a dot in place of each child.
func Describe(n Node) string {
	if _, isSeq := n.(*Seq); isSeq {
		return "SEQ"
	}
	return format(n, true)
}

func format(n Node, shallow bool) string {
	var text strings.Builder
	out := &printer{Writer: bufio.NewWriterSize(&text, 128), shallow: shallow, quotesFPAlias: func() bool { return false }}
	out.node(n)
	out.Flush()
	return text.String()
}

// Quote returns a name as the text form writes it: in quotes only if it must be.
func Quote(name string) string {
	if rest := strings.TrimPrefix(name, "%"); rest == "" || strings.ContainsFunc(rest, func(r rune) bool { return !isNameRune(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func (p *printer) quoteTemp(name string) string {
	if name == fpAlias && p.quotesFPAlias() {
		return strconv.Quote(name)
	}
	if name != FP && name != RV && (strings.EqualFold(name, FP) || strings.EqualFold(name, RV)) {
		return strconv.Quote(name)
	}
	return Quote(name)
}

// A bufio.Writer keeps its first error, so the printer checks only the flush.
type printer struct {
	*bufio.Writer
	depth   int
	shallow bool
	// quotesFPAlias reports whether a bare $fp would be read back as the frame pointer.
	quotesFPAlias func() bool
}

// Deeper lines are not indented further, so that the text stays linear in size.
const maxIndent = 40

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) indent() { p.write(strings.Repeat("  ", min(p.depth, maxIndent))) }

func (p *printer) data(d *Data) {
	if n := len(d.Bytes); n >= WordSize && d.Size == int64(n) && len(d.Refs) == 0 && binary.LittleEndian.Uint64(d.Bytes) == uint64(n-WordSize) {
		fmt.Fprintf(p, "STRING %s %q\n", Quote(d.Name), d.Bytes[WordSize:])
		return
	}
	var items []string
	addBytes := func(bytes []byte) {
		if len(bytes) == WordSize {
			items = append(items, strconv.FormatInt(int64(binary.LittleEndian.Uint64(bytes)), 10))
		} else if len(bytes) > 0 {
			items = append(items, strconv.Quote(string(bytes)))
		}
	}
	done := 0
	for _, ref := range d.Refs {
		addBytes(d.Bytes[done:ref.Offset])
		items, done = append(items, "NAME "+Quote(ref.Name)), ref.Offset+WordSize
	}
	addBytes(d.Bytes[done:])
	fmt.Fprintf(p, "DATA %s %d", Quote(d.Name), d.Size)
	if len(items) > 0 {
		p.write(" = ", strings.Join(items, ", "))
	}
	p.write("\n")
}

func (p *printer) proc(proc *Proc) {
	// A fragment with no statement would leave no trace of main.
	if proc.Fragment && slices.ContainsFunc(proc.Body, func(s Stm) bool { _, isComment := s.(*Comment); return !isComment }) {
		p.lines(proc.Body, "")
		return
	}
	formals := quoteAll(proc.Formals, p.quoteTemp)
	p.write("PROC ", Quote(proc.Name), "(", strings.Join(formals, ", "), ")")
	if proc.Frame != 0 {
		fmt.Fprintf(p, " FRAME %d", proc.Frame)
	}
	p.write("\n")
	p.depth++
	p.lines(proc.Body, "")
	p.depth--
	p.write("END\n")
}

func (p *printer) lines(stms []Stm, separator string) {
	for i, s := range stms {
		p.indent()
		p.node(s)
		if i+1 < len(stms) {
			p.write(separator)
		}
		p.write("\n")
	}
}

// form writes head, then the children of n, then the last operands, all separated by commas.
func (p *printer) form(head string, n Node, last ...string) {
	p.write(head)
	separator := ""
	if !strings.HasSuffix(head, "(") {
		separator = ", "
	}
	Children(n, func(child Node) {
		if p.write(separator); p.shallow {
			p.write("·")
		} else {
			p.node(child)
		}
		separator = ", "
	})
	for _, operand := range last {
		p.write(separator, operand)
		separator = ", "
	}
	p.write(")")
}

func quoteAll(names []string, quote func(string) string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return quoted
}

func (p *printer) node(n Node) {
	switch n := n.(type) {
	case *Const:
		p.write("CONST ", strconv.FormatInt(n.Value, 10))
	case *Name:
		p.write("NAME ", Quote(n.Name))
	case *Temp:
		p.write("TEMP ", p.quoteTemp(n.Name))
	case *BinOp:
		p.form("BINOP("+n.Op.String(), n)
	case *UnOp:
		p.form("UNOP("+n.Op.String(), n)
	case *Mem:
		p.form("MEM"+memAttributes(n)+"(", n)
	case *Call:
		p.form("CALL(", n)
	case *ESeq:
		p.form("ESEQ(", n)
	case *Select:
		p.form("SELECT("+n.Rel.String(), n)
	case *Move:
		p.form("MOVE(", n)
	case *Eval:
		p.form("EXP(", n)
	case *Seq:
		p.write("SEQ(\n")
		p.depth++
		p.lines(n.Stms, ",")
		p.depth--
		p.indent()
		p.write(")")
	case *Label:
		p.write("LABEL ", Quote(n.Name))
	case *Jump:
		p.write("JUMP(NAME ", Quote(n.Target), ")")
	case *CJump:
		p.form("CJUMP("+n.Rel.String(), n, Quote(n.True), Quote(n.False))
	case *ComputedJump:
		p.form("JUMP(", n, quoteAll(n.Targets, Quote)...)
	case *Switch:
		p.form("SWITCH(", n, quoteAll(Targets(n), Quote)...)
	case *Return:
		p.write("RETURN")
	case *Check:
		p.form("CHECK("+n.Rel.String(), n, strconv.Quote(n.Cause))
	case *Trap:
		p.form("TRAP(", n, strconv.Quote(n.Cause))
	case *Comment:
		p.write("# ", n.Text)
	}
}

func memAttributes(m *Mem) string {
	if m.Size == WordSize && m.Memory == "" && !m.Signed {
		return ""
	}
	text := "[" + strconv.Itoa(m.Size)
	if m.Signed {
		text += " SIGNED"
	}
	if m.Memory != "" {
		text += " IN " + Quote(m.Memory)
	}
	if m.Offset != 0 {
		text += fmt.Sprintf(" AT %d", m.Offset)
	}
	return text + "]"
}
