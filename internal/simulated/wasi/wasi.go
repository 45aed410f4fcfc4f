// Package wasi is WASI preview 1 for a guest that has arguments, variables, three
// streams and some folders, and nothing else of the host. What a guest sees, the
// clock and random bytes included, depends only on those. Its changes stay in memory.
//
// Every clock moves 1 ns for each call, branch and switch, and 1 µs when one is read; a sleep
// moves them and takes no time. Real time starts on 1 January 2000, which is every file's date.
// Listings are in the order of bytes, errors are those of Linux, and there are no permissions.
// The streams are no terminals, and cannot seek. The guest's own name is always "program".
//
// A call checks every address before it has any effect, and answers a bad one
// with the errno FAULT.
package wasi

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
)

// Prefix and the name of a call make the name of its built-in.
const Prefix = "wasi."

// programName is argv[0]. It is fixed, so that no count depends on what a file is called.
const programName = "program"

// A System is the surroundings of one run. Set its fields before the first call.
type System struct {
	Args           []string // those after the program's name
	Env            []string // each NAME=VALUE
	Stdin          *bufio.Reader
	Stdout, Stderr io.Writer
	// Interactive ends a read with its line. Otherwise a read is short only at the end of the input.
	Interactive bool
	// Claim is told of the bytes that changes to files take or give back. Its error ends the run.
	Claim func(bytes int64) error

	descriptors        []*descriptor
	inodes, newEntries uint64
	reading            *node // whose source is open
	reader             fs.File

	elapsed uint64 // nanoseconds
	random  *rand.ChaCha8
}

// An Exit is the error by which proc_exit ends a run.
type Exit int32

func (e Exit) Error() string { return fmt.Sprintf("proc_exit(%d)", int32(e)) }

// An errno is a failure that the guest is told of. Any other error ends the run.
type errno uint16

func (e errno) Error() string { return fmt.Sprint("errno ", uint16(e)) }

const (
	errBadDescriptor errno = 8
	errExists        errno = 20
	errFault         errno = 21
	errFileTooBig    errno = 22
	errInvalid       errno = 28
	errIsDirectory   errno = 31
	errLoop          errno = 32
	errTooManyOpen   errno = 33
	errNameTooLong   errno = 37
	errNoEntry       errno = 44
	errNotDirectory  errno = 54
	errNotEmpty      errno = 55
	errNotSocket     errno = 57
	errNotSupported  errno = 58
	errNotPermitted  errno = 63
	errIllegalSeek   errno = 70
)

const maxParams = 9

// arguments are those of a call, with each i32 zero-extended.
type arguments [maxParams]uint64

// Call makes one of the calls in [Names], with as many arguments as its
// [Signature] has, and returns its errno. An error is an [Exit] or a failure of the host.
func (s *System) Call(name string, guest []byte, args []int64) (int64, error) {
	c := findCall(name)
	var a arguments
	for i, kind := range c.params {
		if a[i] = uint64(args[i]); kind == 'i' {
			a[i] = uint64(uint32(args[i]))
		}
	}
	err := c.run(s, guest, a)
	if code, told := err.(errno); told {
		return int64(code), nil
	}
	return 0, err
}
