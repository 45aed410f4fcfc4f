package tiger

import "github.com/tracesched/tracesched/ir"

// An exp is one of the types below. The checker fills in the fields that follow a blank line.
type exp interface{ ir.Node }

type (
	nilExp   struct{ ir.Pos }
	breakExp struct{ ir.Pos }
	intExp   struct {
		ir.Pos
		value int64
	}
	stringExp struct {
		ir.Pos
		value string
	}
	varExp struct {
		token

		variable *variable
	}
	fieldExp struct {
		token  // the field's name
		record exp

		index int
	}
	subscriptExp struct {
		ir.Pos
		array, index exp
	}
	callExp struct {
		token
		args []exp

		callee *function
	}
	// Negation is a subtraction from 0.
	opExp struct {
		token
		left, right exp

		onStrings bool
	}
	recordExp struct {
		token  // the type's name
		names  []token
		values []exp
	}
	arrayExp struct {
		token      // the type's name
		size, init exp
	}
	seqExp struct {
		ir.Pos
		exps []exp
	}
	assignExp struct {
		ir.Pos
		target, value exp
	}
	ifExp struct {
		ir.Pos
		test, then, otherwise exp // the last may be nil
	}
	whileExp struct {
		ir.Pos
		test, body exp
	}
	forExp struct {
		ir.Pos
		index           *variable
		low, high, body exp
	}
	letExp struct {
		ir.Pos
		decs []dec
		body *seqExp
	}
)

// A dec is a variable, or a batch of adjacent types or functions, which may refer to each other.
type dec struct {
	variable  *variable
	types     []typeDec
	functions []*function
}

type typeDec struct {
	token
	kind   typeKind // aliasKind, arrayKind or recordKind
	of     token
	fields []typedName
}

type typedName struct {
	token
	typeName *token // nil if none is given
}

// A variable is a declared one, a parameter, or the index of a for.
type variable struct {
	typedName
	init     exp
	readOnly bool

	typ   *typ
	owner *function
	// The inner functions that mention it, and the first of them to assign it.
	innerUsers    []*function
	innerAssigner *function
}

// A function is a declared one, one of the library, or the main program.
type function struct {
	typedName
	params []*variable
	body   exp // nil in the library

	result    *typ
	parent    *function
	depth     int
	variables []*variable // the parameters first
	calls     []*function // with repeats, and without the library
}
