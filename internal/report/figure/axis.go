package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// rounded removes the last bits, in which logarithms differ between machines.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 9, 64), 64)
	return x
}

// An axis is a range of values.
type axis struct {
	low, high   float64
	logarithmic bool
}

// share returns how far along the axis a value lies, from 0 to 1.
func (a axis) share(x float64) float64 {
	x = min(max(x, a.low), a.high)
	if a.logarithmic {
		return math.Log(x/a.low) / math.Log(a.high/a.low)
	}
	return (x - a.low) / (a.high - a.low)
}

// padded widens the axis at each end by one of its parts.
func (a axis) padded(parts float64) axis {
	pad := max(a.high-a.low, 1) / parts
	return axis{low: rounded(a.low - pad), high: rounded(a.high + pad)}
}

// roundValues returns the values from low to high that are a power of ten times one of the factors.
func roundValues(low, high float64, factors ...float64) (values []float64) {
	for exponent := int(math.Log10(low)) - 2; exponent <= 308 && math.Pow10(exponent) <= high; exponent++ {
		for _, factor := range factors {
			if x := rounded(factor * math.Pow10(exponent)); low <= x && x <= high {
				values = append(values, x)
			}
		}
	}
	return values
}

// ticks returns the round values of a linear axis that are closest together, yet a step apart.
func (a axis) ticks(leastStep float64) (ticks []float64) {
	leastStep = rounded(leastStep)
	step := roundValues(leastStep, 10*leastStep, 1, 2, 5)[0]
	for n := int(math.Ceil(rounded(a.low / step))); rounded(float64(n)*step) <= a.high; n++ {
		ticks = append(ticks, rounded(float64(n)*step))
	}
	return ticks
}

// changeAxis returns an axis from 0 for changes in percent. It stops short
// of outliers, which would flatten all other bars, and of the ends of wide intervals.
func changeAxis(bars, intervalEnds []float64) axis {
	var a axis
	var sizes []float64
	for _, x := range bars {
		if a.low, a.high = min(a.low, x), max(a.high, x); x != 0 {
			sizes = append(sizes, math.Abs(x))
		}
	}
	if len(sizes) == 0 {
		return axis{high: 1}
	}
	slices.Sort(sizes)
	// No fall exceeds 100%, so only rises can be outliers.
	usual := max(sizes[(len(sizes)-1)*3/4], -a.low)
	if a.high > 3*usual {
		a.high = 1.5 * usual
	}
	slack := float64((a.high - a.low) / 2)
	limit := axis{low: a.low - slack, high: a.high + slack}
	for _, x := range intervalEnds {
		if limit.low <= x && x <= limit.high {
			a.low, a.high = min(a.low, x), max(a.high, x)
		}
	}
	return axis{low: rounded(a.low), high: rounded(a.high)}
}

func tickText(x float64) string {
	unit := ""
	for _, next := range []string{"k", "M", "G", "T", "P", "E"} {
		if math.Abs(x) >= 1000 {
			x, unit = x/1000, next
		}
	}
	return withMinus(strconv.FormatFloat(rounded(x), 'f', -1, 64)) + unit
}

func withMinus(number string) string { return strings.Replace(number, "-", "−", 1) }
