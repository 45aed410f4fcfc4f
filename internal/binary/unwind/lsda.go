package unwind

import (
	"errors"
	"fmt"
	"slices"
)

// An LSDA is a function's data for exceptions, in the form that GCC's, LLVM's and Rust's run-time libraries read.
type LSDA struct {
	Sites []CallSite // in the order of addresses; a throw from anywhere else ends the program

	actions        []byte
	typeFormat     encoding
	types          []int  // addresses; the first is type 1
	specifications []byte // lists of the types that a function may throw
}

// A CallSite is some addresses, with what to do if an exception passes them.
type CallSite struct {
	Start, End int
	Pad        int // its address, or 0
	Action     int // 1 more than an offset into the actions, or 0 for cleanups alone
}

// ParseLSDA reads the data at the start of some that is loaded at an address, for code that starts at another.
// With an error it returns the sites before the fault.
func ParseLSDA(data []byte, addr, code int) (*LSDA, error) {
	l, r, pads, typesEnd := &LSDA{}, &reader{data: data, addr: addr}, code, 0
	if e := r.encoding(); e != omitted {
		if pads = r.pointer(e); e&indirect != 0 {
			r.fail(errEncoding)
		}
	}
	if l.typeFormat = r.encoding(); l.typeFormat != omitted {
		typesEnd = r.unsigned()
		typesEnd += r.at
	}
	format, end := r.encoding(), r.unsigned()
	if format&(relative|indirect) != 0 {
		r.fail(errEncoding)
	}
	for end += r.at; r.at < end && r.err == nil; {
		site := CallSite{Start: code + r.pointer(format)}
		if site.End, site.Pad, site.Action = site.Start+r.pointer(format), r.pointer(format), r.unsigned(); site.Pad != 0 {
			site.Pad += pads
		}
		if site.End < site.Start || len(l.Sites) > 0 && site.Start < l.Sites[len(l.Sites)-1].End { // clang's tables of a split function run on into each other
			r.fail(errors.New("its call sites are out of order"))
		}
		if r.err == nil {
			l.Sites = append(l.Sites, site)
		}
	}
	l.readActions(r, end, typesEnd)
	if r.err != nil {
		return l, fmt.Errorf("the exception table at %#x: %w", addr, r.err)
	}
	return l, nil
}

// readActions follows each chain of actions, since nothing else tells how long the tables are.
func (l *LSDA) readActions(r *reader, start, typesEnd int) {
	end, types, specificationsEnd, seen := start, 0, typesEnd, map[int]bool{}
	for _, site := range l.Sites {
		for at, goesOn := start+site.Action-1, site.Action > 0; goesOn && !seen[at] && r.err == nil; {
			if r.at, seen[at] = at, true; at < start {
				r.fail(errors.New("an action is outside its table"))
			}
			filter := r.signed()
			link := r.at
			next := r.signed()
			at, goesOn, end, types = link+next, next != 0, max(end, r.at), max(types, filter)
			if filter < 0 && l.typeFormat != omitted { // Rust has filters without types
				r.at = typesEnd - filter - 1
				for allowed := 1; allowed > 0; types = max(types, allowed) {
					allowed = r.unsigned()
				}
				specificationsEnd = max(specificationsEnd, r.at)
			}
		}
	}
	r.at = start
	if l.actions = r.bytes(end - start); l.typeFormat == omitted {
		return
	} else if l.typeFormat.size() == 0 {
		r.fail(errEncoding)
	}
	for i := 1; i <= types && r.err == nil; i++ {
		r.at = typesEnd - i*l.typeFormat.size()
		l.types = append(l.types, r.pointer(l.typeFormat))
	}
	r.at = typesEnd
	l.specifications = r.bytes(specificationsEnd - typesEnd)
}

// Write adds the data with other call sites, for code that starts at an address, and returns its own. All pads must lie above base.
func (l *LSDA) Write(s *Section, sites []CallSite, code, base int) (addr int) {
	var table []byte
	for _, site := range sites {
		for _, n := range []int{site.Start - code, site.End - site.Start, max(0, site.Pad-base), site.Action} {
			table = appendUnsigned(table, n)
		}
	}
	body := slices.Concat(appendUnsigned([]byte{byte(leb128)}, len(table)), table, l.actions)
	addr = s.End()
	s.Data = append(s.Data, byte(relative4))
	s.pointer(relative4, base)
	if s.Data = append(s.Data, byte(l.typeFormat)); l.typeFormat != omitted {
		s.Data = appendUnsigned(s.Data, len(body)+len(l.types)*l.typeFormat.size())
	}
	s.Data = append(s.Data, body...)
	for _, t := range slices.Backward(l.types) {
		s.pointer(l.typeFormat, t)
	}
	s.Data = append(s.Data, l.specifications...)
	return addr
}
