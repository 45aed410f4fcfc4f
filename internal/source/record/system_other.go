//go:build !linux

package record

import (
	"errors"
	"os"
)

func makePipe(string) error { return errors.ErrUnsupported }

func widenPipe(*os.File) {}

func stackLimit() uint64 { return 0 }
