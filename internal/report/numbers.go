package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// compact writes x in at most 6 characters.
func compact(x float64) string {
	if x < 999_999.5 {
		if x == math.Trunc(x) || x >= 1000 {
			return strconv.FormatFloat(x, 'f', 0, 64)
		}
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	x /= 1e6
	units := "MGTPE"
	for x >= 999.95 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return fmt.Sprintf("%#.4g%c", x, units[0])
}

// Change writes a ratio as a change, in at most 6 characters for all but absurd ones.
func Change(ratio float64) string {
	switch percent := 100 * (ratio - 1); {
	case ratio == 1:
		return "0.0%"
	case ratio == 0:
		return "-100%"
	case ratio >= 100:
		return fmt.Sprintf("%.0fx", ratio)
	case percent >= 99.95:
		return fmt.Sprintf("%+.0f%%", percent)
	default:
		return fmt.Sprintf("%+.1f%%", max(percent, -99.9)) // only a true 0 is all gone
	}
}

// against writes the change of a metric from base to row, if there is one.
func against(row, base *Row, metric Column) string {
	switch f, ok := row.over(base, metric); {
	case !ok || row == base && metric != Gap:
		return ""
	case f.value == f.base:
		return Change(1)
	case f.base == 0:
		return "from 0"
	default:
		return Change(f.value / f.base)
	}
}

// cell writes a metric with its change. A gap is a change already.
func cell(row, base *Row, metric Column) string {
	if metric == Gap {
		return against(row, base, Gap)
	}
	if value, ok := row.Number(metric); ok {
		return fmt.Sprintf("%s %6s", compact(value), against(row, base, metric))
	}
	return ""
}

// Heading returns what tables and figures call a metric.
func (c Column) Heading() string {
	switch c {
	case ICacheMisses:
		return "misses"
	case Fallthroughs:
		return "fall-throughs"
	}
	return c.String()
}

var captions = map[Column]string{
	Transfers: "Edges crossed", Fallthroughs: "Fall-throughs", Taken: "Taken transfers", CondTaken: "Conditional branches taken",
	Jumps: "Unconditional jumps", Indirect: "Indirect jumps", Traces: "Traces", TraceExits: "Transfers between traces",
	Mispredicts: "Mispredicted branches", Instructions: "Instructions executed", CodeBytes: "Bytes of code",
	ICacheAccesses: "Instruction cache accesses", ICacheMisses: "Instruction cache misses", Cycles: "Modelled cycles",
	ExtTSP: "Ext-TSP score", TakenBound: "Lower bound on taken transfers", Gap: "Taken transfers above the lower bound",
	Calls: "Calls", StackLoads: "Loads from the stack", StackStores: "Stores to the stack", MaxStackBytes: "Peak bytes of stack",
}

func (c Column) caption() string {
	if c.MoreIsBetter() {
		return captions[c] + " (higher is better)"
	}
	return captions[c]
}

// printable keeps a user's text on one line, and out of the terminal's control.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
