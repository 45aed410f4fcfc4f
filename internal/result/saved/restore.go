package saved

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/result"
)

var (
	// Three decimals would be a group of thousands elsewhere, so they are never taken for decimals.
	wholeNumber   = regexp.MustCompile(`^(\d+)(?:[.,](?:0|00|0{4,}))?$`)
	groupedNumber = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’\x{a0}\x{202f}]\d{3})+))(?:[.,]00?)?$`)
	// Only a number with two kinds of mark, or with spaces, is surely a grouped fraction.
	groupedFraction = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+\.|(?:\.\d{3})+,|(?:[ '’\x{a0}\x{202f}]\d{3})+(?:[.,]|$)))(\d*)$`)
	decimalNumber   = regexp.MustCompile(`^\d+([.,]\d+)?([eE]-\d+)?$`)
	eitherNumber    = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`) // a fraction, or a group of thousands
	roundedNumber   = regexp.MustCompile(`^[\d.,]+[eE]\+?\d+$`)
	notDigit        = regexp.MustCompile(`\D`)
)

// marks is what a file shows of how it writes numbers.
type marks struct {
	separator         rune
	grouping, decimal string // the marks seen in each use
}

// markIn returns the first point or comma of a number, or "".
func markIn(number string) string {
	if i := strings.IndexAny(number, ".,"); i >= 0 {
		return number[i : i+1]
	}
	return ""
}

// observe learns from a cell of any column; c is nil for one that is not known.
func (m *marks) observe(c *result.Column, cell string) {
	cell = strings.TrimSpace(cell)
	mark := markIn(cell)
	if mark == "" || c != nil && c.Type != result.Whole && c.Type != result.Real {
		return
	}
	isWhole := c != nil && c.Type == result.Whole
	if eitherNumber.MatchString(cell) && !isWhole {
		return
	}
	var grouping, decimal string
	if match := groupedFraction.FindStringSubmatch(cell); match != nil {
		digits := strings.TrimRight(match[1], ".,")
		grouping, decimal = markIn(digits), match[1][len(digits):]
	} else if groupedNumber.MatchString(cell) && (isWhole || strings.Count(cell, mark) > 1) {
		grouping = mark
	} else if c != nil && decimalNumber.MatchString(cell) {
		decimal = mark
	}
	if !strings.Contains(m.grouping, grouping) {
		m.grouping += grouping
	}
	if !strings.Contains(m.decimal, decimal) {
		m.decimal += decimal
	}
}

// mayBeFraction reports whether a cell of unknown type has a mark that the file is not known to group digits with.
func (m *marks) mayBeFraction(cell string) bool {
	cell = strings.TrimSpace(cell)
	return eitherNumber.MatchString(cell) && !strings.Contains(m.grouping, markIn(cell))
}

// restore puts a cell into a row as we wrote it, whatever a spreadsheet made of it.
func (m *marks) restore(row *result.Row, c *result.Column, cell string) error {
	text := strings.TrimSpace(cell)
	switch {
	case text == "":
	case c.Type == result.Verbatim:
		row.SetText(c, csvfile.Unguard(text))
	case c == result.Status && strings.EqualFold(text, result.OK):
		row.SetText(c, result.OK)
	case text == "NA" || text == "NaN": // as R writes an empty cell
	case c.Type == result.Word:
		row.SetText(c, csvfile.Unguard(text))
	case c.Type == result.Cache: // 512:2:32 comes back as a duration, 512:02:32
		g, err := cost.ParseGeometry(text)
		row.SetText(c, g.String())
		return err
	case c.Type == result.Bool:
		on, err := strconv.ParseBool(text)
		if row.SetText(c, strconv.FormatBool(on)); err != nil {
			return errors.New("want true or false")
		}
	case c.Type == result.Real && strings.Contains(text, "e+") && roundedNumber.MatchString(text) && !slices.Contains(result.Builtin(), c):
		x, err := strconv.ParseFloat(text, 64) // as R and printf write a user's own numbers; spreadsheets write E
		if row.SetReal(c, x); err != nil {
			return errors.New("want a plain number, such as 1234.5")
		}
	case c.Type == result.Real:
		x, err := m.parseReal(text)
		if c.IsMetric() {
			row.SetReal(c, x)
		} else {
			row.SetText(c, strconv.FormatFloat(x, 'f', -1, 64))
		}
		return err
	case eitherNumber.MatchString(text) && strings.Contains(m.decimal, markIn(text)):
		return errAmbiguous
	case c.IsMetric():
		n, err := parseWhole(text, 63)
		row.SetCount(c, int64(n))
		return err
	default:
		n, err := parseWhole(text, 64)
		row.SetText(c, strconv.FormatUint(n, 10))
		return err
	}
	return nil
}

var (
	errRounded   = errors.New("a spreadsheet may have rounded it: give the column a number format with no exponent, and save again")
	errAmbiguous = errors.New("it is ambiguous, a fraction or thousands: give the column a number format with no grouping and four decimals, and save again")
)

func parseWhole(text string, bits int) (uint64, error) {
	if n, err := strconv.ParseUint(text, 10, bits); err == nil {
		return n, nil
	}
	if roundedNumber.MatchString(text) { // R's 1e+05 is exact, and Excel's 1.23457E+11 is not
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || strings.Contains(text, "E") || x >= 1e15 || x != float64(int64(x)) {
			return 0, errRounded
		}
		return uint64(x), nil
	}
	match := groupedNumber.FindStringSubmatch(text)
	if match == nil {
		match = wholeNumber.FindStringSubmatch(text)
	}
	if match != nil {
		if n, err := strconv.ParseUint(notDigit.ReplaceAllString(match[1], ""), 10, bits); err == nil {
			return n, nil
		}
	}
	return 0, errors.New("want a whole number")
}

// parseReal takes 209.348 for a fraction only if the file never groups digits
// by that mark, and either is as we write it or has another such fraction.
func (m *marks) parseReal(text string) (float64, error) {
	mark := markIn(text)
	isOurs := m.separator == ',' && mark == "." && !strings.Contains(m.decimal, ",")
	switch {
	case roundedNumber.MatchString(text):
		return 0, errRounded
	case eitherNumber.MatchString(text) && (strings.Contains(m.grouping, mark) || !isOurs && !strings.Contains(m.decimal, mark)):
		return 0, errAmbiguous
	}
	if match := groupedFraction.FindStringSubmatch(text); match != nil {
		return strconv.ParseFloat(notDigit.ReplaceAllString(match[1], "")+"."+match[2], 64)
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !decimalNumber.MatchString(text) || m.separator == ',' && mark == "," {
		return 0, errors.New("want a plain number, such as 1234.5")
	}
	return x, nil
}
