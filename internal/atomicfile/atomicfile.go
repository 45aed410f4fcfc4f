// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or the one that it links to. A device or a
// pipe cannot be replaced, so it is written directly.
func Write(path string, data []byte) error {
	return WriteAfter(path, data, func() error { return nil })
}

// WriteAfter is [Write] for a file that belongs with another. Once the data is
// safe in a draft it calls other, and if that fails the file stays as it was.
func WriteAfter(path string, data []byte, other func() error) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			if err := os.WriteFile(path, data, mode); err != nil {
				return err
			}
			return other()
		}
		mode = info.Mode().Perm()
	}
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	draft := filepath.Join(filepath.Dir(target), "."+rand.Text()+".tmp")
	err := os.WriteFile(draft, data, mode)
	if err == nil {
		if err := other(); err != nil {
			os.Remove(draft)
			return err
		}
		err = os.Rename(draft, target)
	}
	if err != nil {
		os.Remove(draft)
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}
