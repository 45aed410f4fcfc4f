package bench_test

import (
	"fmt"
	"math/big"
	"strings"
)

func bignumOracle(input string) string {
	binary := map[string]func(z, x, y *big.Int) *big.Int{
		"+": (*big.Int).Add, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
		"^":   func(z, x, y *big.Int) *big.Int { return z.Exp(x, y, nil) },
		"gcd": func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) },
	}
	var out strings.Builder
	var stack []*big.Int
	for word := range strings.FieldsSeq(input) {
		top, z := len(stack)-1, new(big.Int)
		switch word {
		case "=":
			fmt.Fprintln(&out, stack[top])
			stack = stack[:top]
		case "dup":
			stack = append(stack, stack[top])
		case "!":
			stack[top] = z.MulRange(1, stack[top].Int64())
		case "sqrt":
			stack[top] = z.Sqrt(stack[top])
		default:
			if op, ok := binary[word]; ok {
				stack = append(stack[:top-1], op(z, stack[top-1], stack[top]))
			} else if _, ok := z.SetString(word, 10); ok {
				stack = append(stack, z)
			} else {
				panic("unknown word " + word)
			}
		}
	}
	return out.String()
}
