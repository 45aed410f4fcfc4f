package profile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// fields stores the object's value for each key in the same place of values.
// It ignores other keys, and refuses a known one that is repeated.
func fields(object gjson.Result, keys []string, values []gjson.Result) (err error) {
	if !object.IsObject() {
		return fmt.Errorf("want a JSON object, not %s", excerpt(object))
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if i := slices.Index(keys, key.Str); i >= 0 {
			if values[i].Exists() {
				err = fmt.Errorf("%q is given twice", key.Str)
			}
			values[i] = value
		}
		return err == nil
	})
	return err
}

// each visits the elements of an array, and names the one that fails as "item 3".
func each(array gjson.Result, key, item string, visit func(gjson.Result) error) (err error) {
	if !array.IsArray() {
		return wrongValue(key, array, "an array")
	}
	i := 0
	array.ForEach(func(_, element gjson.Result) bool {
		if err = visit(element); err != nil {
			err = fmt.Errorf("%s %d: %w", item, i, err)
		}
		i++
		return err == nil
	})
	return err
}

// triple returns the elements of an array that must have three.
func triple(array gjson.Result, form string) (elements [3]gjson.Result, err error) {
	n := 0
	if array.IsArray() {
		array.ForEach(func(_, element gjson.Result) bool {
			if n < len(elements) {
				elements[n] = element
			}
			n++
			return n <= len(elements)
		})
	}
	if n != len(elements) {
		return elements, fmt.Errorf("want %s, not %s", form, excerpt(array))
	}
	return elements, nil
}

func text(what string, v gjson.Result) (string, error) {
	if v.Type != gjson.String {
		return "", wrongValue(what, v, "a string")
	}
	return strings.Clone(v.Str), nil // a substring would keep the whole line alive
}

// flag reads an optional true or false.
func flag(what string, v gjson.Result) (bool, error) {
	if v.Exists() && !v.IsBool() {
		return false, wrongValue(what, v, "true or false")
	}
	return v.Type == gjson.True, nil
}

// whole reads a whole number from 0 to limit.
func whole(what string, v gjson.Result, limit int64) (int64, error) {
	if v.Type == gjson.Number {
		if n, ok := parseWhole(v.Raw); ok && 0 <= n && n <= limit {
			return n, nil
		}
	}
	return 0, wrongValue(what, v, fmt.Sprintf("a whole number from 0 to %d", limit))
}

// parseWhole reads a JSON number such as 1000, 1000.0 or 1e3. It works on the
// digits: a float would round large counts, and a big number would expand 1e999999.
func parseWhole(number string) (n int64, ok bool) {
	if n, err := strconv.ParseInt(number, 10, 64); err == nil {
		return n, true
	}
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(number), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(integer+fraction, "0")
	if digits == "" || digits == "-" {
		return 0, true
	}
	zeros := int64(len(integer) - len(digits))
	if scaled {
		power, err := strconv.ParseInt(exponent, 10, 32)
		if err != nil {
			return 0, false
		}
		zeros += power
	}
	const mostZeros = 18 // 1e19 is past 2^63
	if zeros < 0 || zeros > mostZeros {
		return 0, false
	}
	n, err := strconv.ParseInt(digits+strings.Repeat("0", int(zeros)), 10, 64)
	return n, err == nil
}

// A total is the sum of a file's counts of one kind.
type total int64

// count reads a count and adds it to the total.
func (t *total) count(v gjson.Result) (int64, error) {
	n, err := whole("count", v, math.MaxInt64)
	if err != nil {
		return 0, err
	}
	if n > math.MaxInt64-int64(*t) {
		return 0, errors.New("the file's counts add up to more than 2^63-1")
	}
	*t += total(n)
	return n, nil
}

func wrongValue(what string, v gjson.Result, want string) error {
	if !v.Exists() {
		return fmt.Errorf("%q is missing", what)
	}
	return fmt.Errorf("%s is %s: want %s", what, excerpt(v), want)
}

func excerpt(v gjson.Result) string {
	const most = 40
	raw := strings.TrimSpace(v.Raw)
	if len(raw) > most {
		return strings.ToValidUTF8(raw[:most], "") + "..."
	}
	return raw
}
