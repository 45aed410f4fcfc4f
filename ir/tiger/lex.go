package tiger

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracesched/tracesched/ir"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	symbolToken           // punctuation, or a reserved word
	nameToken
	numberToken
	stringToken // its text is its value
)

type token struct {
	ir.Pos
	kind tokenKind
	text string
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the file"
	case stringToken:
		return "a string"
	}
	return fmt.Sprintf("%.40q", t.text)
}

var (
	reservedWords = strings.Fields("array break do else end for function if in let nil of then to type var while")
	punctuation   = strings.Fields(":= <> <= >= , : ; ( ) [ ] { } . + - * / = < > & |") // the longer ones first
)

type lexer struct {
	rest string
	pos  ir.Pos
}

// take consumes n bytes. A line ends in LF, CRLF or a lone CR.
func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	for i, c := range taken {
		if l.pos.Col++; c == '\n' || c == '\r' && !strings.HasPrefix(l.rest[i+1:], "\n") {
			l.pos = ir.Pos{Line: l.pos.Line + 1, Col: 1}
		}
	}
	l.rest = l.rest[n:]
	return taken
}

func (l *lexer) takeWhile(belongs func(rune) bool) string {
	return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, belongs)))
}

func (l *lexer) accept(prefix string) bool {
	found := strings.HasPrefix(l.rest, prefix)
	if found {
		l.take(len(prefix))
	}
	return found
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func continuesName(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsMark(c) || isDigit(c) || c == '_'
}

func (l *lexer) scan() token {
	for l.takeWhile(unicode.IsSpace); strings.HasPrefix(l.rest, "/*"); l.takeWhile(unicode.IsSpace) {
		l.skipComment()
	}
	start := l.pos
	c, size := utf8.DecodeRuneInString(l.rest)
	switch {
	case l.rest == "":
		return token{Pos: start}
	case unicode.IsLetter(c):
		word := l.takeWhile(continuesName)
		if slices.Contains(reservedWords, word) {
			return token{start, symbolToken, word}
		}
		return token{start, nameToken, word}
	case isDigit(c):
		return token{start, numberToken, l.takeWhile(isDigit)}
	case c == '"':
		return token{start, stringToken, l.scanString()}
	}
	for _, symbol := range punctuation {
		if l.accept(symbol) {
			return token{start, symbolToken, symbol}
		}
	}
	fail(start, fmt.Sprintf("unexpected character %q", l.rest[:size]))
	return token{}
}

func (l *lexer) skipComment() {
	start := l.pos
	for open := 0; ; {
		switch {
		case l.accept("/*"):
			open++
		case l.accept("*/"):
			if open--; open == 0 {
				return
			}
		case l.rest == "":
			fail(start, "this comment never ends (comments nest)")
		default:
			_, size := utf8.DecodeRuneInString(l.rest)
			l.take(size)
		}
	}
}

func (l *lexer) scanString() string {
	start := l.pos
	l.take(1)
	var value []byte
	for {
		value = append(value, l.takeWhile(func(c rune) bool { return !strings.ContainsRune("\"\\\r\n", c) })...)
		switch at := l.pos; {
		case l.accept(`"`):
			return string(value)
		case l.accept(`\`):
			value = append(value, l.scanEscape(at)...)
		default:
			fail(start, "this string does not end on its line")
		}
	}
}

var escapes = map[string]byte{"n": '\n', "t": '\t', `"`: '"', `\`: '\\'}

// scanEscape returns what the text after a backslash stands for.
func (l *lexer) scanEscape(at ir.Pos) []byte {
	next := l.rest[:min(3, len(l.rest))]
	if c, known := escapes[next[:min(1, len(next))]]; known {
		l.take(1)
		return []byte{c}
	}
	if code, err := strconv.ParseUint(next, 10, 8); err == nil && len(next) == 3 {
		l.take(3)
		return []byte{byte(code)}
	}
	if len(next) > 1 && next[0] == '^' && ('?' <= next[1] && next[1] <= '_' || 'a' <= next[1] && next[1] <= 'z') {
		l.take(2)
		return []byte{byte(unicode.ToUpper(rune(next[1]))) ^ '@'}
	}
	if l.takeWhile(unicode.IsSpace) == "" || !l.accept(`\`) {
		fail(at, `bad escape: want \n, \t, \", \\, \^C, \000 to \255, or only white space up to another \`)
	}
	return nil
}
