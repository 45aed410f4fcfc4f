package source

import (
	"bytes"
	"fmt"
	"io"

	"github.com/tracesched/tracesched/internal/files/textfile"
)

// An outputCheck compares a run's output, as it comes, with the expected text.
// It overlooks what editors change: a byte-order mark, carriage returns, and
// line breaks at the very end.
type outputCheck struct {
	name    string
	want    []byte
	matched int
	differs bool
}

func newOutputCheck(expected *Input) (*outputCheck, error) {
	want, err := io.ReadAll(textfile.NewReader(bytes.NewReader(expected.Stdin)))
	want = bytes.TrimRight(bytes.ReplaceAll(want, []byte("\r"), nil), "\n")
	return &outputCheck{name: expected.Name, want: want}, err
}

func (c *outputCheck) Write(output []byte) (int, error) {
	for _, b := range output {
		switch {
		case c.differs || b == '\r' || b == '\n' && c.matched == len(c.want):
		case c.matched < len(c.want) && b == c.want[c.matched]:
			c.matched++
		default:
			c.differs = true
		}
	}
	return len(output), nil
}

func (c *outputCheck) verdict() error {
	if !c.differs && c.matched == len(c.want) {
		return nil
	}
	return fmt.Errorf("wrong output: it differs from %s on line %d", c.name, 1+bytes.Count(c.want[:c.matched], []byte("\n")))
}
