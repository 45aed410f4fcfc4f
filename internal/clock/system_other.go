//go:build !linux

package clock

import (
	"errors"
	"os/exec"
)

func onOneCore(func() error) (float64, error) { return 0, errors.New("timing needs Linux") }

func inOwnGroup(command *exec.Cmd) *exec.Cmd { return command }

func pause(*exec.Cmd)  {}
func resume(*exec.Cmd) {}

func timesOnSmallCore() bool { return false }
