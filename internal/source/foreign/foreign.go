// Package foreign reads other tools' profiles, which count addresses and know no graphs: BOLT's .fdata, and perf's samples.
package foreign

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/internal/files/textfile"
)

// A Profile has one of Samples, Runs and Edges.
type Profile struct {
	Name    string
	Samples map[Place]int64 // of time
	Runs    map[Run]int64
	Edges   map[Edge]int64
	// IsBySymbol is set if its places are named as [BoltNames] has them. Otherwise they are in Files, each with its build id if that is known.
	IsBySymbol bool
	Files      map[string]string
}

// A Place is an offset in a file, by its path, or from a symbol. The zero Place is anywhere else.
type Place struct {
	In     string
	Offset uint64
}

// A Run is straight code between two taken branches. Last is the second of them.
type Run struct{ First, Last, Target Place }

// An Edge is a transfer from an instruction. One that is not taken leads to the next.
type Edge struct{ From, To Place }

func newProfile(name string) *Profile {
	return &Profile{Name: name, Samples: map[Place]int64{}, Runs: map[Run]int64{}, Edges: map[Edge]int64{}}
}

const maxLineBytes = 1 << 20

var errCut = errors.New("the profile is cut short: copy or make it again")

// readLines hands over each line that is not blank. A fault in a last line that has no end is taken for a cut.
func (p *Profile) readLines(r io.Reader, take func(line string, isEnded bool) error) error {
	lines := bufio.NewReaderSize(textfile.NewReader(r), maxLineBytes)
	for number := 1; ; number++ {
		line, readErr := lines.ReadSlice('\n')
		var err error
		if errors.Is(readErr, bufio.ErrBufferFull) {
			err = errors.New("the line is longer than the limit of 1 MiB")
		} else if readErr != nil && readErr != io.EOF {
			err = readErr
		} else if text := strings.TrimRight(string(line), " \t\r\n"); text != "" {
			if err = take(text, readErr == nil); err != nil && readErr != nil && number > 1 {
				err = errCut
			}
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", p.Name, number, err)
		} else if readErr != nil {
			break
		}
	}
	if len(p.Samples)+len(p.Runs)+len(p.Edges) == 0 {
		return fmt.Errorf("%s: the profile is empty", p.Name)
	}
	return nil
}
