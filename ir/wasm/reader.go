package wasm

import "fmt"

// A reader takes bytes from a part of the module.
type reader struct {
	binary []byte // from the module's start to the part's end
	at     int
}

func (r *reader) done() bool { return r.at == len(r.binary) }

func (r *reader) bytes(n int) []byte {
	if n > len(r.binary)-r.at {
		fail(r.at, "malformed module: it ends too early")
	}
	r.at += n
	return r.binary[r.at-n : r.at : r.at]
}

func (r *reader) byte() byte { return r.bytes(1)[0] }

// leb reads a LEB128 number no wider than bits, and returns the bits that it took up.
func (r *reader) leb(bits int) (value uint64, used int) {
	for used < bits {
		b := r.byte()
		value, used = value|uint64(b&0x7f)<<used, used+7
		if b < 0x80 {
			return value, used
		}
	}
	fail(r.at, "malformed module: a number is too long")
	return 0, 0
}

func (r *reader) unsigned() int {
	value, _ := r.leb(32)
	return int(value)
}

func (r *reader) signed(bits int) int64 {
	value, used := r.leb(bits)
	unused := max(0, 64-used)
	return int64(value) << unused >> unused
}

// count reads the length of a vector, each of whose items takes at least a byte.
func (r *reader) count() int {
	n := r.unsigned()
	if n > len(r.binary)-r.at {
		fail(r.at, fmt.Sprintf("malformed module: a count of %d is more than the bytes that follow", n))
	}
	return n
}

func (r *reader) name() string { return string(r.bytes(r.unsigned())) }

// part reads a size, and returns a reader of that many bytes.
func (r *reader) part() reader {
	size := r.unsigned()
	r.bytes(size)
	return reader{r.binary[:r.at], r.at - size}
}

// valueType gives i, I, f or F, where the capitals are 64 bits wide, or r or x
// for a reference, which a module in scope can only hand around.
func (r *reader) valueType() byte {
	switch b := r.byte(); {
	case 0x7c <= b && b <= 0x7f:
		return "FfIi"[b-0x7c]
	case b == 0x6f || b == 0x70:
		return "xr"[b-0x6f]
	case b == 0x7b:
		unsupported(r.at-1, "SIMD (a value of type v128)")
	case 0x63 <= b && b <= 0x74:
		unsupported(r.at-1, "garbage collection, exception handling or typed function references (a value's type)")
	}
	fail(r.at-1, "malformed module: unknown value type")
	return 0
}

func (r *reader) valueTypes() string {
	types := make([]byte, r.count())
	if len(types) > maxValues {
		fail(r.at, fmt.Sprintf("more than the limit of %d parameters or results", maxValues))
	}
	for i := range types {
		types[i] = r.valueType()
	}
	return string(types)
}
