package dump

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/simulated/machine"
	"github.com/tracesched/tracesched/ir"
)

// WriteFrames draws the activation record of each wanted procedure, high addresses first.
func WriteFrames(w io.Writer, p *machine.Program, wanted Selection) error {
	out := bufio.NewWriter(w)
	gap := ""
	for i, g := range p.CFG.Funcs {
		if wanted.Has(g.Name) {
			fmt.Fprint(out, gap)
			newRecord(p, i).write(out)
			gap = "\n"
		}
	}
	return out.Flush()
}

func (r record) write(w io.Writer) {
	formals := lists.Map(r.source().Formals, r.tempName)
	fmt.Fprintf(w, "PROC %s(%s): %s\n", ir.Quote(r.source().Name), strings.Join(formals, ", "), r.size())
	rows := lists.Map(r.slots(), slot.row)
	if !r.Record.None {
		last := &rows[len(rows)-1]
		last.note = strings.TrimSpace("<- sp  " + last.note)
	}
	writeBox(w, rows)
	writeList(w, "in registers", lists.Map(r.inRegisters(false), r.tempLabel))
}
