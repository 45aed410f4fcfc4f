package saved

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/profile/infer"
)

// A merge is the rows so far, with the indexes that find their conflicts.
type merge struct {
	result.Results
	settings result.Schema    // with the program, they name a run
	places   []string         // by row: its file and line
	index    map[string]int   // by a row's identity
	firsts   map[string]int   // by program
	bounds   map[string]bound // by what is measured, under any scheduler
	runs     map[string][]int // by run: the first row with each input and status
}

type bound struct{ value, place string }

// Merge returns the rows in the order in which they first appear, and shards in
// their own. A repeated row is dropped, and one that contradicts another is an
// error. The notes of the results name the shards that are missing.
func (m *Merger) Merge() (result.Results, error) {
	if err := m.checkEncodings(); err != nil {
		return result.Results{}, err
	}
	m.unifyPaths()
	m.fillInference()
	merged := merge{index: map[string]int{}, firsts: map[string]int{}, bounds: map[string]bound{}, runs: map[string][]int{}}
	merged.Results = result.Results{Columns: m.adoptUnknown(), PerFunction: m.perFunction, Notes: joinShards(m.lines)}
	merged.settings = merged.Columns.Where(func(c *result.Column) bool { return c.Role == result.Setting || c == result.Program })
	for _, l := range m.lines {
		if err := merged.add(l.Row, l.place); err != nil {
			return result.Results{}, fmt.Errorf("%s: %w", l.place, err)
		}
	}
	merged.FillCopiedBytes()
	return merged.Results, nil
}

// unifyPaths gives ./p.ir and p.ir the spelling that came first.
func (m *Merger) unifyPaths() {
	first := map[string]string{}
	for i := range m.lines {
		for _, c := range []*result.Column{result.Program, result.Train, result.Ref} {
			if row := &m.lines[i].Row; row.Has(c) {
				plain := strings.TrimPrefix(row.Text(c), "./")
				first[plain] = cmp.Or(first[plain], row.Text(c))
				row.SetText(c, first[plain])
			}
		}
	}
}

// fillInference lets rows that name an inference merge with those that do not. Of these,
// a sampled one had none, and on any other the default would have had no effect.
func (m *Merger) fillInference() {
	if !slices.ContainsFunc(m.lines, func(l line) bool { return l.Has(result.Infer) }) {
		return
	}
	for i := range m.lines {
		if row := &m.lines[i].Row; !row.Has(result.Infer) && cmp.Or(row.Text(result.Sample), "1") == "1" {
			row.SetText(result.Infer, infer.FlowName)
		} else if !row.Has(result.Infer) {
			row.SetText(result.Infer, infer.NoneName)
		}
	}
}

func (m *merge) add(row result.Row, place string) error {
	run := row.Key(m.settings)
	if err := cmp.Or(m.checkSettings(&row), m.checkRun(&row, run), m.checkSameProgram(&row, place)); err != nil {
		return err
	}
	identity := run + row.Key(result.Schema{result.Function, result.Ref})
	at, seen := m.index[identity]
	if !seen {
		m.index[identity], m.Rows, m.places = len(m.Rows), append(m.Rows, row), append(m.places, place)
		return nil
	}
	// Files may have been written with different metrics. A user's own remarks may differ.
	for _, c := range m.Columns {
		if earlier := &m.Rows[at]; !earlier.Has(c) {
			earlier.Copy(c, &row)
		} else if row.Has(c) && row.Text(c) != earlier.Text(c) && c != result.Shard && (c.IsMetric() || slices.Contains(result.Builtin(), c)) {
			return m.conflict(&row, at, c)
		}
	}
	return nil
}

// checkSettings refuses a setting that only some of a program's rows have. They would share a cell of the table.
func (m *merge) checkSettings(row *result.Row) error {
	program := row.Text(result.Program)
	first, seen := m.firsts[program]
	if !seen {
		m.firsts[program] = len(m.Rows)
		return nil
	}
	for _, c := range m.settings {
		if c.IsSwept() && row.Has(c) != m.Rows[first].Has(c) {
			return fmt.Errorf("of this row and %s, both for %q, only one gives %s", m.places[first], program, c)
		}
	}
	return nil
}

// checkRun finds the conflicts that identities miss, since a failure's row may name no function and no input.
func (m *merge) checkRun(row *result.Row, run string) error {
	for _, at := range m.runs[run] {
		other := &m.Rows[at]
		switch sameRef := other.Text(result.Ref) == row.Text(result.Ref); {
		case !sameRef && other.Has(result.Ref) && row.Has(result.Ref):
		case other.Text(result.Status) != row.Text(result.Status):
			return m.conflict(row, at, result.Status)
		case !sameRef:
			return m.conflict(row, at, result.Ref)
		default:
			return nil
		}
	}
	m.runs[run] = append(m.runs[run], len(m.Rows))
	return nil
}

var measuredRun = identityColumns().Where(func(c *result.Column) bool { return c != result.Sched && !c.Derived })

// checkSameProgram finds a program or an input that changed between parts, by the bound, which no scheduler
// changes. A recording is exempt, since its graphs depend on the training too.
func (m *merge) checkSameProgram(row *result.Row, place string) error {
	if !row.Has(result.TakenBound) || row.Has(result.Objects) {
		return nil
	}
	key, here := row.Key(measuredRun), bound{row.Text(result.TakenBound), place}
	first := cmp.Or(m.bounds[key], here)
	if m.bounds[key] = first; first.value != here.value {
		return fmt.Errorf("this row conflicts with %s: %s is %s here and %s there, so %q or its input has changed",
			first.place, result.TakenBound, here.value, first.value, row.Text(result.Program))
	}
	return nil
}

func (m *merge) conflict(row *result.Row, at int, c *result.Column) error {
	subject := row.Text(result.Program)
	if row.Has(result.Function) {
		subject += ": " + row.Text(result.Function)
	}
	return fmt.Errorf("this row conflicts with %s: for %q under %q and the same settings, %s is %q here and %q there",
		m.places[at], subject, row.Text(result.Sched), c, row.Text(c), m.Rows[at].Text(c))
}

// Warnings speak of cells that Merge did not take as they may have been meant.
func (m *Merger) Warnings() []string {
	return slices.Concat(m.encodingWarnings(), shardWarnings(m.lines), m.warnings)
}

// Covers reports whether all has every value of each measurement in part.
func Covers(all, part result.Results) bool {
	identity := identityColumns()
	rows := make(map[string]*result.Row, len(all.Rows))
	for i := range all.Rows {
		rows[all.Rows[i].Key(identity)] = &all.Rows[i]
	}
	return !slices.ContainsFunc(part.Rows, func(row result.Row) bool {
		same := rows[row.Key(identity)]
		return !row.Failed() && (same == nil || slices.ContainsFunc(part.Columns, func(c *result.Column) bool {
			theirs := all.Columns.Find(c.Name)
			return row.Has(c) && c != result.Shard && (theirs == nil || same.Text(theirs) != row.Text(c))
		}))
	})
}

// identityColumns tell one measurement from another.
func identityColumns() result.Schema {
	return result.Builtin().Where(func(c *result.Column) bool { return c.Role == result.Setting || c.Role == result.Subject })
}
