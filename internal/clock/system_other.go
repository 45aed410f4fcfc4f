//go:build !linux

package clock

import (
	"errors"
	"os"
	"os/exec"
)

func onOneCore(func() error) error { return errors.New("timing needs Linux") }

func inOwnGroup(*exec.Cmd) {}
func pause(*exec.Cmd)      {}
func resume(*exec.Cmd)     {}

func preemptions(*os.ProcessState) int64 { return 0 }

func timesOnSmallCore() bool { return false }
