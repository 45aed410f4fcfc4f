//go:build !linux

package native

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("the native round needs Linux")

func onOneCore(func() error) (float64, error) { return 0, errNotLinux }

func inOwnGroup(command *exec.Cmd) *exec.Cmd { return command }

func pause(*exec.Cmd)  {}
func resume(*exec.Cmd) {}

func lock(string) (func(), error) { return nil, errNotLinux }

func timesOnSmallCore() bool { return false }

func adoptOrphans() error { return errNotLinux }
func reapOrphans()        {}
func endDescendants()     {}
