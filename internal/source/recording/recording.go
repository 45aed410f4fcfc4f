// Package recording is the .rec format: one process's run, with the code that it ran.
//
// A file is a preamble, a header and a stream. The header holds a [Recording], as
// schema.go lays down. The stream has the index of each
// [Range] as it ran, in 32 bits. Both are compressed with Zstandard, and all
// numbers are little-endian.
//
// The preamble is "tracesched.rec", a zero byte and a newline; the version, 1, in 4 bytes;
// the sizes of the header and of the stream, in 8 each; and the CRC-32C of both, in 4.
package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// A Recording is all of a run but the order of its ranges.
type Recording struct {
	Architecture string          // the name of its instruction set
	Program      string          // as the process was started
	Objects      []binary.Object // the executable first
	Ranges       []Range
	Ending       Ending
	// Then has, for a range, one that always runs next and is not in the stream. No file holds these: see [Recording.Follow].
	Then map[int]int
	// IsEstimate is set if the counts are inferred, so there is no stream and no file. Each call is taken to return, and returns lead nowhere.
	IsEstimate bool
	// LacksTargets is set if the estimate knows of no target of any pointer.
	LacksTargets bool
}

// Follow makes a range that is not in the stream run after each run of another.
func (r *Recording) Follow(first, then int) {
	if r.Then == nil {
		r.Then = map[int]int{}
	}
	r.Then[first] = then
	r.Ranges[then].Count += r.Ranges[first].Count
}

// GeneratedIn names the object for code that ran where a file was mapped, and is not the file's.
func GeneratedIn(file string) string { return "generated in " + file }

// An Ending is how a run ended. It is zero for success, and in a file that does not say.
type Ending struct {
	Status int  // of the whole command, as a shell gives it
	Signal int  // that killed the recorded process, or else the command
	IsCut  bool // the process's last moments are missing, as after SIGKILL
}

// faults are the signals that a program's own error raises, by their numbers on Linux.
var faults = map[int]string{4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 11: "SIGSEGV", 31: "SIGSYS"}

// Fault names the signal, if the run crashed.
func (e Ending) Fault() string { return faults[e.Signal] }

// String completes "the run".
func (e Ending) String() string {
	switch {
	case e.Fault() != "":
		return "was killed by " + e.Fault()
	case e.Signal != 0:
		return fmt.Sprint("was ended by signal ", e.Signal)
	case e.IsCut:
		return "was cut short"
	}
	return fmt.Sprint("ended with status ", e.Status)
}

// An Address is a place in an object.
type Address struct{ Object, Offset int }

// A Range is instructions that ran one after the other, with where the last one led.
type Range struct {
	Start        Address
	Size         int
	Instructions int
	First, Last  uint8        // the sizes of those instructions
	Transfer     cfg.Transfer // of the last
	IsBackward   bool         // the last is a branch to a lower address, taken or not
	Target       Address      // its Object is cfg.None if no code ran there
	Count        int64
}

// End returns the address after the range.
func (r *Range) End() Address { return Address{r.Start.Object, r.Start.Offset + r.Size} }

// AddTo notes what the range shows of the function that it starts in.
func (r *Range) AddTo(seen *binary.Observed, f *binary.Func) {
	start, end := r.Start.Offset-f.Offset, r.End().Offset-f.Offset
	seen.Boundaries = append(seen.Boundaries, start, end) // one that runs past the function's end fits no boundary
	if target := r.Target.Offset - f.Offset; r.Transfer == cfg.IndirectJump && r.Target.Object == r.Start.Object && 0 < target && target < f.Size {
		if seen.Computed == nil {
			seen.Computed = map[int][]int{}
		}
		seen.Computed[end] = append(seen.Computed[end], target)
	}
}

// Totals returns how many ranges and instructions ran.
func (r *Recording) Totals() (ranges, instructions int64) {
	for i := range r.Ranges {
		ranges, instructions = ranges+r.Ranges[i].Count, instructions+r.Ranges[i].Count*int64(r.Ranges[i].Instructions)
	}
	return ranges, instructions
}

// Footprint returns the bytes of code that ran, each counted once.
func (r *Recording) Footprint() (bytes int) {
	sorted := slices.SortedFunc(slices.Values(r.Ranges), func(a, b Range) int {
		return cmp.Or(cmp.Compare(a.Start.Object, b.Start.Object), cmp.Compare(a.Start.Offset, b.Start.Offset))
	})
	var covered Address
	for _, ran := range sorted {
		if ran.Start.Object != covered.Object || ran.Start.Offset > covered.Offset {
			covered = ran.Start
		}
		more := max(0, ran.End().Offset-covered.Offset)
		bytes, covered.Offset = bytes+more, covered.Offset+more
	}
	return bytes
}

// These keep sums of addresses and of counts far from overflow.
const (
	maxObjectBytes = 1 << 31
	maxAddress     = 1 << 48
	maxRangeBytes  = 1 << 12
	maxRanges      = 1 << 48
)

// check lets all that follows take indexes and sizes on trust.
func (r *Recording) check() error {
	if r.Architecture == "" || binary.SetNamed(r.Architecture) == nil {
		return fmt.Errorf("it is of the architecture %.20q, which this version does not know", r.Architecture)
	}
	if len(r.Ranges) == 0 {
		return errors.New("nothing ran")
	}
	for i := range r.Objects {
		if !isValid(&r.Objects[i]) {
			return fmt.Errorf("object %d is malformed", i)
		}
	}
	var total int64
	for i, ran := range r.Ranges {
		total += ran.Count
		if !r.holds(ran.Start) || ran.Target.Object != cfg.None && !r.holds(ran.Target) || ran.Transfer > cfg.Return ||
			!within(ran.Size, maxRangeBytes) || !within(ran.Instructions, maxRangeBytes) || ran.Count < 0 || max(total, ran.Count) > maxRanges {
			return fmt.Errorf("range %d is malformed", i)
		}
	}
	return nil
}

func within(n, most int) bool { return 0 <= n && n <= most }

func (r *Recording) holds(a Address) bool {
	return within(a.Object, len(r.Objects)-1) && r.Objects[a.Object].Holds(a.Offset)
}

func isValid(o *binary.Object) bool {
	end := 0
	for _, f := range o.Funcs {
		if f.Offset < end || !within(f.Offset, maxObjectBytes) || f.Size < 1 || f.Size > maxObjectBytes || !within(f.Main, len(o.Funcs)-1) || f.Code != nil && len(f.Code) != f.Size {
			return false
		}
		end = f.Offset + f.Size
	}
	return len(o.Funcs) > 0 && within(o.Addr, maxAddress) && within(o.Origin, maxAddress)
}
