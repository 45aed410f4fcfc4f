package bench_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// newTextTask reads a line of integers, and gives a function that draws one of
// the other lines at random.
func newTextTask(input string) (t *task, drawLine func() string) {
	lines := strings.FieldsFunc(input, func(r rune) bool { return r == '\n' || r == '\r' })
	t, lines = newTask(lines[0]), lines[1:]
	return t, func() string { return lines[t.random(int64(len(lines)))] }
}

func jsonOracle(input string) string {
	t, drawLine := newTextTask(input)
	rounds, rate := t.read(), t.read()
	var rejected []int64
	for round := range rounds {
		document := []byte(drawLine())
		if t.random(rate) == 0 {
			at := t.random(int64(len(document)))
			document[at] = byte(' ' + t.random(95))
		}
		if !json.Valid(document) {
			rejected = append(rejected, round)
		}
	}
	t.showCount("valid", int(rounds)-len(rejected))
	t.showCount("invalid", len(rejected))
	t.show("checksum", checksum(rejected))
	return t.String()
}

func lexerOracle(input string) string {
	const word, keyword, number, quoted, operator, comment, invalid = 0, 1, 2, 3, 4, 5, 6
	token := regexp.MustCompile(`((?:if|else|for|while|return|int|char)\b)|([A-Za-z_]\w*)|(\d+)|` +
		`("(?:[^"\\\n]|\\.)*")|(//.*)|([<=>!]=?|[-(){}\[\];,.+*/%&|^?:])|(".*|\S)`)
	kindOfGroup := []int64{keyword, word, number, quoted, comment, operator, invalid}

	t, drawLine := newTextTask(input)
	var text strings.Builder
	for size := t.read(); int64(text.Len()) < size; {
		text.WriteString(drawLine() + "\n")
	}
	counts := make([]int, len(kindOfGroup))
	var tokens []int64
	for _, match := range token.FindAllStringSubmatch(text.String(), -1) {
		kind := kindOfGroup[slices.Index(match[1:], match[0])]
		counts[kind]++
		tokens = append(tokens, int64(len(match[0]))*8+kind)
	}
	for _, count := range counts {
		t.showCount("tokens", count)
	}
	t.show("checksum", checksum(tokens))
	return t.String()
}

// stackvmOracle walks the source text, with no bytecode.
func stackvmOracle(input string) string {
	source := regexp.MustCompile(`#.*`).ReplaceAllString(input, "")
	tokens := regexp.MustCompile(`\d+|\S`).FindAllString(source, -1)
	var (
		out       strings.Builder
		stack     []int64
		variables [26]int64
		cells     [4096]int64
	)
	pop := func() int64 {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		return top
	}
	for i := 0; i < len(tokens); i++ {
		switch c := tokens[i][0]; {
		case '0' <= c && c <= '9':
			n, err := strconv.ParseInt(tokens[i], 10, 64)
			if err != nil {
				panic(err)
			}
			stack = append(stack, n)
		case 'a' <= c && c <= 'z':
			stack = append(stack, variables[c-'a'])
		case 'A' <= c && c <= 'Z':
			variables[c-'A'] = pop()
		case c == '@':
			index := pop()
			stack = append(stack, cells[index])
		case c == '!':
			index := pop()
			cells[index] = pop()
		case c == '.':
			fmt.Fprintln(&out, pop())
		case c == '(' || c == '?':
			if pop() == 0 {
				i = matchingBracket(tokens, i, 1)
			}
		case c == ']':
			i = matchingBracket(tokens, i, -1)
		case c != '[' && c != ')':
			y, x := pop(), pop()
			stack = append(stack, applyOperator(c, x, y))
		}
	}
	return out.String()
}

// matchingBracket finds the first unpaired bracket after token i (step 1) or before it (step -1).
func matchingBracket(tokens []string, i, step int) int {
	for depth := 1; depth > 0; {
		i += step
		switch tokens[i] {
		case "(", "[":
			depth += step
		case ")", "]":
			depth -= step
		}
	}
	return i
}

func applyOperator(operator byte, x, y int64) int64 {
	switch operator {
	case '+':
		return x + y
	case '-':
		return x - y
	case '*':
		return x * y
	case '/':
		return x / y
	case '%':
		return x % y
	case '&':
		return x & y
	}
	if operator == '<' && x < y || operator == '=' && x == y {
		return 1
	}
	return 0
}
