//go:build !linux

package standin

import (
	"errors"
	"os/exec"
)

func isolate(*exec.Cmd) {}

// Help needs Linux.
func Help([]string) error { return errors.ErrUnsupported }

// AwaitPause needs Linux.
func AwaitPause(*exec.Cmd) {}
