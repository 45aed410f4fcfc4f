package ir

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	word                // a keyword, a name or a number, perhaps with a sign
	quoted              // text holds the bytes that it stands for
	symbol
)

type token struct {
	kind tokenKind
	text string
	pos  Pos
}

func (t token) is(symbolText string) bool { return t.kind == symbol && t.text == symbolText }

func (t token) isKeyword(keyword string) bool {
	return t.kind == word && strings.EqualFold(t.text, keyword)
}

// isNumber reports whether t starts as a number does.
func (t token) isNumber() bool {
	return t.kind == word && (isDigit(t.text[0]) || t.text[0] == '-')
}

func (t token) isName() bool { return t.kind == quoted || t.kind == word && t.text[0] != '-' }

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file"
	}
	return fmt.Sprintf("%.60q", t.text)
}

// A lexer reports a fault by panicking with an *Error, which Parse recovers.
type lexer struct {
	file string
	rest string
	pos  Pos
}

func (l *lexer) fail(pos Pos, cause string) { panic(&Error{l.file, pos, cause}) }

// take consumes n bytes that hold no line break.
func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	l.pos.Col += int32(utf8.RuneCountInString(text))
	return text
}

func (l *lexer) takeWhile(accept func(rune) bool) string {
	return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, accept)))
}

func (l *lexer) skipBlanks() {
	for l.rest != "" {
		switch r, size := utf8.DecodeRuneInString(l.rest); {
		case r == '\n' || r == '\r' && !strings.HasPrefix(l.rest, "\r\n"):
			l.rest, l.pos = l.rest[1:], Pos{l.pos.Line + 1, 1}
		case unicode.IsSpace(r) || r == '\uFEFF': // joined files have a mark in the middle
			l.take(size)
		case r == '#' || r == ';' || strings.HasPrefix(l.rest, "//"):
			l.takeWhile(func(r rune) bool { return r != '\n' && r != '\r' })
		default:
			return
		}
	}
}

var symbols = strings.Fields("( ) , [ ] == != <> <= >= = < > + - * / − ≤ ≥ ≠")

func (l *lexer) scan() token {
	l.skipBlanks()
	pos := l.pos
	r, size := utf8.DecodeRuneInString(l.rest)
	switch {
	case l.rest == "":
		return token{endOfFile, "", pos}
	case r == '"':
		return token{quoted, l.scanQuoted(), pos}
	case isNameRune(r):
		return token{word, l.takeWhile(isNameRune), pos}
	case r == '%' && startsName(l.rest[size:]):
		return token{word, l.take(size) + l.takeWhile(isNameRune), pos}
	case (r == '-' || r == '~' || r == '−') && len(l.rest) > size && isDigit(l.rest[size]):
		l.take(size)
		return token{word, "-" + l.takeWhile(isNameRune), pos}
	case r == utf8.RuneError && size == 1:
		l.fail(pos, "the file is not UTF-8 text")
	}
	for _, s := range symbols {
		if strings.HasPrefix(l.rest, s) {
			return token{symbol, l.take(len(s)), pos}
		}
	}
	l.fail(pos, fmt.Sprintf("unexpected character %q", r))
	return token{}
}

func (l *lexer) scanQuoted() string {
	literal, err := strconv.QuotedPrefix(l.rest)
	if err != nil {
		l.fail(l.pos, "this string has a bad escape, or does not end on its line")
	}
	if !utf8.ValidString(literal) {
		l.fail(l.pos, `this string is not UTF-8 text: write other bytes as \xNN`)
	}
	text, _ := strconv.Unquote(l.take(len(literal))) // QuotedPrefix has accepted it
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsName(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isNameRune(r)
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$.'’", r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}
