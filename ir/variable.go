package ir

// A Var is a front end's account of one variable of a procedure, for drawings
// of frames. It has no effect on a run, and the text form leaves it out.
type Var struct {
	Name string
	Role Role
	// Temp holds the variable, unless it is empty: then the word at fp+Offset does.
	Temp   string
	Offset int64
	Why    string // why it must be in the frame
}

// A Role says what a [Var] holds.
type Role uint8

// The roles of variables.
const (
	Value        Role = iota // a variable of the source program, or a copy of an outer one
	Address                  // the address of the outer variable with that name
	StaticLink               // the frame pointer of the enclosing procedure
	SavedDisplay             // the entry of the display that this activation replaced
)
