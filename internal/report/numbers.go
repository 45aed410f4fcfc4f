package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/tracesched/tracesched/internal/result"
)

// compact writes x in at most 6 characters.
func compact(x float64) string {
	if x < 999_999.5 {
		switch {
		case x == math.Trunc(x) || x >= 1000:
			return strconv.FormatFloat(x, 'f', 0, 64)
		case 0 < x && x < 10: // such as seconds, which need three digits
			return fmt.Sprintf("%#.3g", x)
		}
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	x /= 1e6
	units := prefixes
	for x >= 999.95 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return fmt.Sprintf("%#.4g%c", x, units[0])
}

// A unit writes all numbers of a table alike.
type unit struct {
	scale    float64
	suffix   string
	decimals int
}

// unitFor returns the largest unit in which the least of the values has a whole part, with decimals for four digits of it.
func unitFor(values []float64) unit {
	u, least, areWhole := unit{scale: 1}, math.Inf(1), true
	for _, x := range values {
		if areWhole = areWhole && x == math.Trunc(x); x > 0 {
			least = min(least, x)
		}
	}
	for i, scale := 0, 1e6; i < len(prefixes) && scale <= least && !math.IsInf(least, 1); i, scale = i+1, scale*1000 {
		u.scale, u.suffix = scale, prefixes[i:i+1]
	}
	for x := least / u.scale; (!areWhole || u.scale > 1) && x < 1000 && u.decimals < maxDecimals; x *= 10 {
		u.decimals++
	}
	return u
}

const prefixes, maxDecimals = "MGTPE", 6

func (u unit) write(x float64) string {
	return strconv.FormatFloat(x/u.scale, 'f', u.decimals, 64) + u.suffix
}

// inPercent is against with no other unit, however large the change.
func inPercent(row, baseline *result.Row, metric *result.Column) string {
	if value, base, ok := Pair(row, baseline, metric); ok && base > 0 && value >= 1.9995*base {
		return fmt.Sprintf("%+.1f%%", 100*(value/base-1))
	}
	return against(row, baseline, metric)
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

// Pair returns a row's metric and that of the baseline; for the gap, the row's taken transfers and their bound.
func Pair(row, baseline *result.Row, metric *result.Column) (value, base float64, ok bool) {
	baseMetric := metric
	if metric == result.Gap {
		baseline, metric, baseMetric = row, result.Taken, result.TakenBound
	}
	value, hasValue := row.Number(metric)
	base, hasBase := baseline.Number(baseMetric)
	return value, base, hasValue && hasBase
}

// has reports whether a row has a column; for the gap, both of the numbers that it is made of.
func has(row *result.Row, column *result.Column) bool {
	return row.Has(ranking(column)) && (column != result.Gap || row.Has(result.TakenBound))
}

// ranking returns the column by which a metric ranks the rows of one subject.
func ranking(metric *result.Column) *result.Column {
	if metric == result.Gap {
		return result.Taken
	}
	return metric
}

// against writes the change of a metric from baseline to row, if there is one.
func against(row, baseline *result.Row, metric *result.Column) string {
	switch value, base, ok := Pair(row, baseline, metric); {
	case !ok || row == baseline && metric != result.Gap:
		return ""
	case value == base:
		return Change(1)
	case base == 0:
		return "from 0"
	default:
		return Change(value / base)
	}
}

// cell writes a metric with its change. A gap is a change already.
func cell(row, base *result.Row, metric *result.Column) string {
	if metric == result.Gap {
		return against(row, base, result.Gap)
	}
	if value, ok := row.Number(metric); ok {
		return fmt.Sprintf("%s %6s", compact(value), against(row, base, metric)) + plusMinus(Margin(row, base, metric))
	}
	return ""
}

// Margin returns, in points, half the 95% interval of a time's change, if its rounds were paired with those of base.
func Margin(row, base *result.Row, metric *result.Column) (points float64, ok bool) {
	if metric != result.Seconds || row == base || !base.Has(result.Seconds) || !row.Has(result.Margin) || row.Text(result.TimedAgainst) != base.Text(result.Sched) {
		return 0, false
	}
	points, err := strconv.ParseFloat(row.Text(result.Margin), 64)
	return points, err == nil
}

func plusMinus(points float64, isTimed bool) string {
	if isTimed {
		return fmt.Sprintf(" ±%.1f", points)
	}
	return ""
}

func caption(metric *result.Column) string {
	if metric.MoreIsBetter {
		return metric.Caption + " (higher is better)"
	}
	return metric.Caption
}

// Printable keeps a user's text on one line, and out of the terminal's control.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
