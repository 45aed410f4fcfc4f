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
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(path, data, mode)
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
		err = os.Rename(draft, target)
	}
	if err != nil {
		os.Remove(draft)
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}
