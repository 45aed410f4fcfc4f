package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tracesched/tracesched/internal/files/textfile"
)

// Arguments are those of a WASI program, after its name.
type Arguments []string

const maxArgumentBytes = 1 << 20

// ParseArguments splits text as a POSIX shell does, but expands nothing.
func ParseArguments(text string) (*Arguments, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("an argument cannot hold a zero byte")
	}
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, errors.New(strings.ToLower(err.Error()))
	}
	return new(Arguments(words)), nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// optionalArguments reads a file of arguments, or returns nil if there is none.
func optionalArguments(f File) (*Arguments, error) {
	r, err := f.Open()
	if isMissing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer r.Close()
	var args *Arguments
	text, err := textfile.ReadAll(r, maxArgumentBytes)
	if err == nil {
		args, err = ParseArguments(lineBreaks.Replace(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return args, nil
}

// String quotes the arguments so that they parse again.
func (a Arguments) String() string { return shellquote.Join(a...) }
