// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A Draft is a file that takes the place of another once it is whole.
type Draft struct {
	*os.File
	path, target string // the target is empty for a device or a pipe, which is written directly
}

// Create starts a draft for the file at path, or the one that it links to.
// A file that is replaced keeps its mode, and a new one follows the umask.
func Create(path string) (*Draft, error) { return create(path, 0) }

// CreatePrivate is [Create] for a file that only its owner may read: its mode is always 0600.
func CreatePrivate(path string) (*Draft, error) { return create(path, 0o600) }

// create takes the mode that the file must have, or 0.
func create(path string, wanted fs.FileMode) (*Draft, error) {
	d, mode := &Draft{path: path, target: path}, fs.FileMode(0o666)
	info, err := os.Stat(path)
	exists := err == nil
	switch {
	case !exists:
	case !info.Mode().IsRegular():
		d.File, err = os.OpenFile(path, os.O_WRONLY, 0)
		d.target = ""
		return d, err
	case !isWritable(path, info): // a rename would replace it regardless
		return nil, d.failure(errors.New("the file is read-only"))
	default:
		mode = info.Mode().Perm()
	}
	mode = cmp.Or(wanted, mode)
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		d.target = linked
	}
	d.File, err = os.OpenFile(filepath.Join(filepath.Dir(d.target), "."+rand.Text()+".tmp"), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && (exists || wanted != 0) {
		_ = d.Chmod(mode) // gives back what the umask took; a file system without modes refuses
	}
	return d, d.failure(err)
}

// isWritable looks at the mode too, since root may open any file.
func isWritable(path string, info fs.FileInfo) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		file.Close()
	}
	return info.Mode().Perm()&0o222 != 0 && !errors.Is(err, fs.ErrPermission)
}

// failure names the path that the user gave, not the draft.
func (d *Draft) failure(err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: d.path, Err: cmp.Or(errors.Unwrap(err), err)}
}

// Commit puts the draft in place. It is on the disk first, so that a crash leaves the old file or the new.
func (d *Draft) Commit() error {
	if d.target == "" {
		return d.Close()
	}
	if err := cmp.Or(d.Sync(), d.Close()); err != nil {
		return d.failure(err)
	}
	if err := os.Rename(d.Name(), d.target); err != nil {
		return d.failure(err)
	}
	if folder, err := os.Open(filepath.Dir(d.target)); err == nil {
		_ = folder.Sync() // not every system can, and the file is whole either way
		folder.Close()
	}
	return nil
}

// Discard removes a draft that was not committed.
func (d *Draft) Discard() {
	if d.Close(); d.target != "" {
		os.Remove(d.Name())
	}
}

// Check reports why [Write] would fail, as far as can be known before.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return errors.New("cannot write " + path + ": it is a folder")
	case err == nil && !info.Mode().IsRegular():
		return nil // to open a pipe would end its reader
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return errors.New("cannot write " + path + ": there is no folder " + filepath.Dir(path))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // such as a name that is too long
		return (&Draft{path: path}).failure(err)
	}
	d, err := Create(path)
	if err == nil {
		d.Discard()
	}
	return err
}

// Write replaces the file at path.
func Write(path string, data []byte) error {
	return WriteAfter(path, data, func() error { return nil })
}

// WriteWithMode is [Write] for a file that must have a mode, as an executable must.
func WriteWithMode(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, func() error { return nil })
}

// WriteAfter is [Write] for a file that belongs with another. Once the data is
// safe in a draft it calls other, and if that fails the file stays as it was.
func WriteAfter(path string, data []byte, other func() error) error {
	return write(path, data, 0, other)
}

func write(path string, data []byte, mode fs.FileMode, other func() error) error {
	d, err := create(path, mode)
	if err != nil {
		return err
	}
	defer d.Discard()
	if _, err := d.Write(data); err != nil {
		return d.failure(err)
	}
	if err := other(); err != nil {
		return err
	}
	return d.Commit()
}
