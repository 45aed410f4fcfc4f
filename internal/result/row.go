package result

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// OK is the status of a row that has numbers.
const OK = "ok"

// What the train and ref columns may say instead of a file's name.
const (
	NoInput        = "none" // an empty standard input
	Estimates      = "clang's estimates"
	ExactCounts    = "exact counts from " // before the name of callgrind's file
	DoubtfulCounts = "doubtful counts from "
)

// A Row is one line of results. A value that does not apply is absent, which is
// not the same as 0. The fields are exported for encoding/gob alone.
type Row struct {
	Labels  []string
	Numbers []uint64 // 0 if absent; else a count, or the bits of a float, plus 1
}

// Results are rows, all for whole programs or all for functions.
type Results struct {
	Columns     Schema
	Rows        []Row
	PerFunction bool
	Notes       []string // what a reader of any table must know
}

// FillCopiedBytes gives 0 to the layouts without copies, if any layout has some. Else the column stays out.
func (r *Results) FillCopiedBytes() {
	if !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Has(CopiedBytes) }) {
		return
	}
	for i := range r.Rows {
		if row := &r.Rows[i]; !row.Failed() && !row.Has(CopiedBytes) {
			row.SetCount(CopiedBytes, 0)
		}
	}
}

// Clone returns a row that can be changed apart from r.
func (r *Row) Clone() Row { return Row{slices.Clone(r.Labels), slices.Clone(r.Numbers)} }

func at[T string | uint64](cells []T, slot int) (value T) {
	if slot < len(cells) {
		value = cells[slot]
	}
	return value
}

func set[T string | uint64](cells *[]T, slot int, value T) {
	if missing := slot + 1 - len(*cells); missing > 0 {
		*cells = append(*cells, make([]T, missing)...)
	}
	(*cells)[slot] = value
}

// SetText sets a column that is no metric.
func (r *Row) SetText(c *Column, text string) {
	c.mustBe(c.Role != Metric)
	set(&r.Labels, c.slot, text)
}

// SetCount sets a Whole metric, which is not negative.
func (r *Row) SetCount(c *Column, n int64) {
	c.mustBe(c.Role == Metric && c.Type == Whole)
	set(&r.Numbers, c.slot, uint64(n)+1)
}

// SetReal sets a Real metric to 12 digits, which spreadsheets keep whole.
func (r *Row) SetReal(c *Column, x float64) {
	c.mustBe(c.Role == Metric && c.Type == Real)
	set(&r.Numbers, c.slot, math.Float64bits(Rounded(x))+1)
}

// Copy gives r the value that another row has in a column.
func (r *Row) Copy(c *Column, from *Row) {
	if c.Role == Metric {
		set(&r.Numbers, c.slot, at(from.Numbers, c.slot))
	} else {
		set(&r.Labels, c.slot, at(from.Labels, c.slot))
	}
}

func (c *Column) mustBe(rightType bool) {
	if !rightType || c == Gap || c.RateOf != nil {
		panic("column " + c.Name + " cannot hold a value of this type")
	}
}

// Fail gives the first line of err as the reason why the row has no numbers.
func (r *Row) Fail(err error) {
	line, _, _ := strings.Cut(err.Error(), "\n")
	r.SetText(Status, line)
}

// Failed reports whether the row is there, but has no numbers.
func (r *Row) Failed() bool { return r != nil && r.Text(Status) != OK }

// Succeeded reports whether the row is there, and has numbers.
func (r *Row) Succeeded() bool { return r != nil && !r.Failed() }

// Has reports whether the row is there, and has a value in the column.
func (r *Row) Has(c *Column) bool {
	if c.Role != Metric {
		return r != nil && at(r.Labels, c.slot) != ""
	}
	_, ok := r.Number(c)
	return ok
}

// Count returns a Whole metric, if the row is there and has it.
func (r *Row) Count(c *Column) (n int64, ok bool) {
	if r == nil || c.Role != Metric || c.Type != Whole || at(r.Numbers, c.slot) == 0 {
		return 0, false
	}
	return int64(r.Numbers[c.slot] - 1), true
}

// Number returns any metric, if the row is there and has it.
func (r *Row) Number(c *Column) (x float64, ok bool) {
	switch {
	case c == Gap:
		return r.gap()
	case c.RateOf != nil:
		n, hasCount := r.Number(c.RateOf)
		instructions, hasInstructions := r.Number(Instructions)
		return Rounded(1000 * n / max(1, instructions)), hasCount && hasInstructions
	case r != nil && c.Role == Metric && c.Type == Real && at(r.Numbers, c.slot) != 0:
		return math.Float64frombits(r.Numbers[c.slot] - 1), true
	}
	n, ok := r.Count(c)
	return float64(n), ok
}

func (r *Row) gap() (float64, bool) {
	taken, hasTaken := r.Number(Taken)
	bound, hasBound := r.Number(TakenBound)
	if !hasTaken || !hasBound || taken == bound || bound == 0 {
		return 0, hasTaken && hasBound && taken == bound
	}
	return Rounded(taken/bound - 1), true
}

// Text returns a column as files hold it, with no exponent; "" if it is absent.
func (r *Row) Text(c *Column) string {
	if c.Role != Metric {
		return at(r.Labels, c.slot)
	}
	if n, ok := r.Count(c); ok {
		return strconv.FormatInt(n, 10)
	}
	if x, ok := r.Number(c); ok {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return ""
}

// Key returns a text that is equal for rows that are equal in the columns.
func (r *Row) Key(columns Schema) string {
	var key []byte
	for _, c := range columns {
		text := r.Text(c)
		key = append(append(strconv.AppendInt(key, int64(len(text)), 10), ':'), text...)
	}
	return string(key)
}

// Rounded returns x to 12 digits.
func Rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return x
}
