//go:build !linux

package clock

import (
	"errors"
	"os/exec"
)

func onOneCore(func() error) error { return errors.New("timing needs Linux") }

func inOwnGroup(*exec.Cmd) {}
func pause(*exec.Cmd)      {}
func resume(*exec.Cmd)     {}

func isWaiting(*exec.Cmd) bool { return false }

func timesOnSmallCore() bool { return false }
