package tiger

import "fmt"

type typeKind uint8

const (
	basicKind typeKind = iota
	recordKind
	arrayKind
	aliasKind // only while its batch is being declared
)

// A typ equals only itself: each record or array declaration makes a new one.
type typ struct {
	token
	kind       typeKind
	element    *typ
	fields     []field
	fieldIndex map[string]int
}

type field struct {
	name string
	typ  *typ
}

var (
	intType    = &typ{token: token{text: "int"}}
	stringType = &typ{token: token{text: "string"}}
	nilType    = &typ{token: token{text: "nil"}}
	noValue    = &typ{token: token{text: "no value"}}
)

func (t *typ) accepts(value *typ) bool { return t == value || t.kind == recordKind && value == nilType }

// common returns the type that accepts both, or nil.
func common(a, b *typ) *typ {
	switch {
	case a.accepts(b):
		return a
	case b.accepts(a):
		return b
	}
	return nil
}

// contrast names two types so that a reader can tell them apart.
func contrast(a, b *typ) (string, string) {
	describe := func(t *typ) string {
		if a.text != b.text || t.Line == 0 {
			return t.text
		}
		return fmt.Sprintf("%s (declared at %d:%d)", t.text, t.Line, t.Col)
	}
	return describe(a), describe(b)
}

// A scope binds names, and can take back its newest bindings.
type scope[T binding | *typ] struct {
	meanings map[string][]T
	names    []string
}

// A binding is a variable or a function: the two share their names.
type binding struct {
	variable *variable
	function *function
}

func (s *scope[T]) bind(name string, meaning T) {
	if s.meanings == nil {
		s.meanings = map[string][]T{}
	}
	s.meanings[name], s.names = append(s.meanings[name], meaning), append(s.names, name)
}

func (s *scope[T]) find(name token, what string) T {
	meanings := s.meanings[name.text]
	if len(meanings) == 0 {
		fail(name, fmt.Sprintf("undefined %s %s", what, name.text))
	}
	return meanings[len(meanings)-1]
}

// open returns what takes back all bindings made from now on.
func (s *scope[T]) open() (closeScope func()) {
	kept := len(s.names)
	return func() {
		for _, name := range s.names[kept:] {
			s.meanings[name] = s.meanings[name][:len(s.meanings[name])-1]
		}
		s.names = s.names[:kept]
	}
}
