//go:build !linux

package native

import "errors"

func adoptOrphans() error         { return errors.New("the native round needs Linux") }
func reapOrphans()                {}
func endDescendants()             {}
func lock(string) (func(), error) { return nil, errors.ErrUnsupported }

func flushFiles(string) error { return nil }
