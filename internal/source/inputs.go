package source

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/interp"
)

// An Input is what one run is given.
type Input struct {
	Name  string
	Stdin []byte
	// Stream, if set, takes the place of Stdin, for a single run.
	Stream io.Reader
	args   Arguments
	env    []string
	mounts []Mount
}

func (in Input) with(args Arguments) *Input {
	in.args = args
	return &in
}

// label names all that the run's counts depend on.
func (in *Input) label() string {
	var parts []string
	if len(in.args) > 0 {
		parts = append(parts, "the arguments "+in.args.String())
	}
	if len(in.env) > 0 {
		var hashed Arguments
		for _, variable := range in.env {
			hashed = append(hashed, HashedVariable(variable))
		}
		parts = append(parts, "the variables "+hashed.String())
	}
	for _, m := range in.mounts {
		parts = append(parts, "the folder "+m.String())
	}
	switch {
	case parts == nil:
		return in.Name
	case in.Name == result.NoInput:
		return strings.Join(parts, " and ")
	}
	return in.Name + " with " + strings.Join(parts, " and ")
}

// HashedVariable identifies NAME=VALUE without its value, which may be a secret.
func HashedVariable(variable string) string {
	name, value, hasValue := strings.Cut(variable, "=")
	if !hasValue {
		return variable
	}
	sum := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s=sha256:%x", name, sum[:8])
}

var byteOrderMarks = map[string]string{"\xff\xfe": "UTF-16", "\xfe\xff": "UTF-16", "\xef\xbb\xbf": "UTF-8"}

// warnings speak of a byte-order mark. An input may be binary, so it is never decoded.
func (in *Input) warnings() []string {
	for mark, encoding := range byteOrderMarks {
		if bytes.HasPrefix(in.Stdin, []byte(mark)) {
			return []string{in.Name + " starts with the byte-order mark of " + encoding + ", and the program reads these bytes as they are: save it as plain UTF-8"}
		}
	}
	return nil
}

// ReadInput reads a file that is to be a run's standard input.
func ReadInput(f File) (*Input, error) {
	stdin, err := f.Bytes()
	return &Input{Name: f.Name, Stdin: stdin}, err
}

// Limits bound a run; a zero is the interpreter's default.
type Limits struct{ MaxSteps, MaxMemory int64 }

// Config returns the surroundings of a run on this input.
func (in *Input) Config(limits Limits) interp.Config {
	return interp.Config{
		Stdin: cmp.Or[io.Reader](in.Stream, bytes.NewReader(in.Stdin)), Args: in.args, Env: in.env, Folders: Folders(in.mounts),
		MaxSteps: limits.MaxSteps, MaxMemory: limits.MaxMemory,
	}
}

// Inputs say what to train and to measure on. Those left nil come from the
// inputs folder beside each program.
type Inputs struct {
	Train      []*Input // each has a run of its own, and the counts are added
	Recordings []File   // what a recording trains on
	Ref        *Input
	Args       *Arguments // of all runs
	Env        []string
	Mounts     []Mount
	Profiles   []*SavedProfile    // if set, they take the place of training runs
	Foreign    []*foreign.Profile // as do these, for machine code
	Stale      bool               // allows training on recordings of another build
	Binaries   []File             // of recordings, if they have moved
	Methods
	Limits  Limits
	Native  Native
	Crashed bool // allows recordings of runs that a fault killed

	Files []File // that all these come from
	Key   string // differs if they were named otherwise
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// optional reads a file, or returns nil if there is none.
func optional(f File) (*Input, error) {
	in, err := ReadInput(f)
	if isMissing(err) {
		return nil, nil
	}
	return in, err
}

// runs are the inputs of one program. With one input or none, it serves for both runs.
type runs struct {
	train    []*Input
	ref      *Input
	expected *Input // the measured run's output, or nil
}

func (given Inputs) runsOf(f File) (r runs, err error) {
	var trainErr, refErr, expectedErr error
	if r.train = slices.Clone(given.Train); r.train == nil {
		r.train = make([]*Input, 1)
		r.train[0], trainErr = optional(f.companion(trainSuffix))
	}
	if r.ref = given.Ref; r.ref == nil {
		r.ref, refErr = optional(f.companion(refSuffix))
		// The expected output says nothing about an input that came by a flag.
		if r.ref != nil || given.Train == nil {
			r.expected, expectedErr = optional(f.companion(expectedSuffix))
		}
	}
	r.train[0] = cmp.Or(r.train[0], r.ref, &Input{Name: result.NoInput})
	r.ref = cmp.Or(r.ref, r.train[0])
	return r, cmp.Or(trainErr, refErr, expectedErr)
}

// savedArguments reads f's files of arguments. One serves for both runs; with none, both are nil.
func savedArguments(f File) (train, ref *Arguments, err error) {
	train, trainErr := optionalArguments(f.companion(trainArgsSuffix))
	ref, refErr := optionalArguments(f.companion(refArgsSuffix))
	return cmp.Or(train, ref), cmp.Or(ref, train), cmp.Or(trainErr, refErr)
}

// savedFolders finds f's folders. One serves for both runs.
func savedFolders(f File) (train, ref []Mount, err error) {
	train, trainErr := optionalFolder(f.companion(trainDirSuffix))
	ref, refErr := optionalFolder(f.companion(refDirSuffix))
	if train == nil {
		train = ref
	} else if ref == nil {
		ref = train
	}
	return train, ref, cmp.Or(trainErr, refErr)
}

// addSurroundings gives each run its arguments, variables and folders.
func (given Inputs) addSurroundings(f File, r runs) (runs, error) {
	trainMounts, refMounts, foldersErr := savedFolders(f)
	if given.Mounts != nil {
		if !slices.Equal(given.Mounts, refMounts) {
			r.expected = nil // it is the output for other files
		}
		trainMounts, refMounts = given.Mounts, given.Mounts
	}
	train, ref, err := savedArguments(f)
	train, ref = cmp.Or(train, &Arguments{}), cmp.Or(ref, &Arguments{})
	if given.Args != nil {
		if !slices.Equal(*given.Args, *ref) {
			r.expected = nil // it is the output for other arguments
		}
		train, ref = given.Args, given.Args
	}
	for i := range r.train {
		r.train[i] = r.train[i].with(*train)
		r.train[i].env, r.train[i].mounts = given.Env, trainMounts
	}
	r.ref = r.ref.with(*ref)
	r.ref.env, r.ref.mounts = given.Env, refMounts
	return r, cmp.Or(err, foldersErr)
}

// HasTraining reports whether f has a profile, an input, or saved arguments or files to train on.
func (given Inputs) HasTraining(f File) bool {
	r, err := given.runsOf(f)
	if err != nil || given.Profiles != nil || r.train[0].Name != result.NoInput {
		return true
	}
	saved, _, _ := savedArguments(f) // Compile reports a fault
	folders, _, _ := savedFolders(f)
	return saved != nil && given.Args == nil || folders != nil && given.Mounts == nil
}
