package report

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/csvfile"
)

var (
	// Three decimals would be a group of thousands elsewhere, so they are never taken for decimals.
	wholeNumber   = regexp.MustCompile(`^(\d+)(?:[.,](?:0|00|0{4,}))?$`)
	groupedNumber = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’\x{a0}\x{202f}]\d{3})+))(?:[.,]00?)?$`)
	decimalNumber = regexp.MustCompile(`^\d+(\.\d+)?([eE]-\d+)?$`)
	roundedNumber = regexp.MustCompile(`^[\d.,]+[eE]\+?\d+$`)
	notDigit      = regexp.MustCompile(`\D`)
)

// restore returns a cell as [WriteCSV] wrote it, whatever a spreadsheet made of it.
func (c Column) restore(cell string, decimalComma bool) (string, error) {
	trimmed := strings.TrimSpace(cell)
	switch {
	case trimmed == "":
		return "", nil
	case c == Program || c == Function || c == Train || c == Ref:
		return csvfile.Unguard(cell), nil
	case c == Status && strings.EqualFold(trimmed, OK):
		return OK, nil
	case trimmed == "NA" || trimmed == "NaN": // as R writes an empty cell
		return "", nil
	case c == ICache || c == AimedAt: // 512:2:32 comes back as a duration, 512:02:32
		g, err := cost.ParseGeometry(trimmed)
		return g.String(), err
	case c == LeafFrames:
		on, err := strconv.ParseBool(trimmed)
		if err != nil {
			return "", errors.New("want true or false")
		}
		return strconv.FormatBool(on), nil
	case c.isText():
		return csvfile.Unguard(trimmed), nil
	case roundedNumber.MatchString(trimmed) && c == ExtTSP:
		return "", errRounded
	case roundedNumber.MatchString(trimmed):
		return restoreExponent(trimmed)
	case c == ExtTSP:
		return restoreScore(trimmed, decimalComma)
	}
	match := groupedNumber.FindStringSubmatch(trimmed)
	if match == nil {
		match = wholeNumber.FindStringSubmatch(trimmed)
	}
	if match != nil {
		if n, err := strconv.ParseUint(notDigit.ReplaceAllString(match[1], ""), 10, 64); err == nil {
			return strconv.FormatUint(n, 10), nil
		}
	}
	return "", errors.New("want a whole number")
}

var errRounded = errors.New("a spreadsheet may have rounded it: give the column a number format with no exponent, and save again")

// restoreExponent takes R's 1e+05, which is exact, and refuses Excel's 1.23457E+11, which is not.
func restoreExponent(text string) (string, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Contains(text, "E") || x >= 1e15 || x != float64(int64(x)) {
		return "", errRounded
	}
	return strconv.FormatInt(int64(x), 10), nil
}

func restoreScore(text string, decimalComma bool) (string, error) {
	if decimalComma && !strings.Contains(text, ".") {
		text = strings.Replace(text, ",", ".", 1)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimalNumber.MatchString(text) {
		return "", errors.New("want a plain number, such as 1234.5")
	}
	return floatText(x), nil
}
