package bench_test

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func init() { oracles["lisp"] = lispOracle }

// lispOracle is no interpreter: it does the tasks of lisp.ref.in, at the sizes
// that the input defines.
func lispOracle(input string) string {
	sizes := map[string]int{}
	for _, m := range regexp.MustCompile(`\(define (\w+) (-?\d+)\)`).FindAllStringSubmatch(input, -1) {
		sizes[m[1]], _ = strconv.Atoi(m[2])
	}
	var out strings.Builder

	var numbers []int
	var lastDigits [10]int
	seed, sum := sizes["seed"], 0
	for range sizes["count"] {
		seed = (seed*1103 + 12345) % 1000003
		numbers = append(numbers, seed%1000)
		sum += seed % 1000
		lastDigits[seed%10]++
	}
	slices.Sort(numbers)
	var tallies []string
	for digit, count := range lastDigits {
		tallies = append(tallies, fmt.Sprintf("(%d . %d)", digit, count))
	}
	fmt.Fprintf(&out, "(%s)\n%d\n(%s)\n", strings.Trim(fmt.Sprint(numbers), "[]"), sum, strings.Join(tallies, " "))

	queensSolutions := []int{1, 1, 0, 0, 2, 10, 4, 40, 92} // OEIS A000170
	fmt.Fprintln(&out, queensSolutions[sizes["board"]])

	primes := ""
	for n := range sizes["limit"] + 1 {
		if big.NewInt(int64(n)).ProbablyPrime(0) {
			primes += strconv.Itoa(n) + "/"
		}
	}
	fmt.Fprintf(&out, "%q\n%d\n", primes, len(primes)/2)

	product, value, slope := "(+ x 1)", sizes["point"]+1, 1
	for n := 2; n <= sizes["degree"]; n++ {
		factor := sizes["point"] + n
		product, value, slope = fmt.Sprintf("(* (+ x %d) %s)", n, product), value*factor, slope*factor+value
	}
	fmt.Fprintf(&out, "%s\n\"%d\"\n%s\n", product, slope, map[bool]string{false: "#f", true: "#t"}[sizes["count"] > 0])
	return out.String()
}
