// Package bytesize reads and writes sizes as caches are quoted: K, M and G are
// powers of 1024, however they are spelled.
package bytesize

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var pattern = regexp.MustCompile(`^\s*(\d+)\s*(?:([KMG])I?)?B?\s*$`)

var shifts = map[string]int{"": 0, "K": 10, "M": 20, "G": 30}

// Parse reads a size such as 64, 32K, 32kb or 4GiB.
func Parse(text string) (int64, error) {
	if m := pattern.FindStringSubmatch(strings.ToUpper(text)); m != nil {
		if n, err := strconv.ParseInt(m[1], 10, 64); err == nil && n <= math.MaxInt64>>shifts[m[2]] {
			return n << shifts[m[2]], nil
		}
	}
	return 0, fmt.Errorf("%q is not a size such as 4096, 32K or 2G", text)
}

// Format writes n with the largest unit that divides it.
func Format(n int64) string {
	for _, unit := range []string{"G", "M", "K"} {
		if n != 0 && n%(1<<shifts[unit]) == 0 {
			return strconv.FormatInt(n>>shifts[unit], 10) + unit
		}
	}
	return strconv.FormatInt(n, 10)
}
