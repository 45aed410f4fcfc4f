package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tracesched/tracesched/interp"
)

// A Mount is a folder of the host, and the name by which a WASI program knows it.
type Mount struct{ Folder, Guest string }

// The guest's root is also where it starts.
const guestRoot = "/"

// ParseMount reads FOLDER[:GUEST]. A folder's own name may hold a colon.
func ParseMount(text string) (Mount, error) {
	m := Mount{text, guestRoot}
	if colon := strings.LastIndex(text, ":"); colon >= 0 && !isFolder(text) {
		m = Mount{text[:colon], path.Join(guestRoot, text[colon+1:])}
	}
	if !isFolder(m.Folder) {
		return m, fmt.Errorf("%s is not a folder", m.Folder)
	}
	return m, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func (m Mount) String() string {
	if m.Guest == guestRoot {
		return m.Folder
	}
	return m.Folder + ":" + m.Guest
}

// Folders returns the mounts as a run takes them.
func Folders(mounts []Mount) (folders []interp.Folder) {
	for _, m := range mounts {
		folders = append(folders, interp.Folder{Guest: m.Guest, Files: os.DirFS(m.Folder)})
	}
	return folders
}

// optionalFolder returns the folder with f's name at the guest's root, or nil if there is none.
func optionalFolder(f File) ([]Mount, error) {
	if f.embedded || !f.Exists() {
		return nil, nil
	} else if !isFolder(f.Name) {
		return nil, fmt.Errorf("%s: is a file, not a folder", f.Name)
	}
	return []Mount{{f.Name, guestRoot}}, nil
}

const maxFolderEntries = 1_000_000

var errLargeFolder = errors.New("the folder has more than the limit of a million entries")

// walk visits what is within the folder, in order and by no link.
func (f File) walk(visit func(name string, entry fs.DirEntry)) error {
	entries := 0
	return fs.WalkDir(os.DirFS(f.Name), ".", func(name string, entry fs.DirEntry, err error) error {
		if entries++; entries > maxFolderEntries {
			return errLargeFolder
		} else if err == nil {
			visit(name, entry)
		}
		return err
	})
}

// Contents returns a folder, whose text is a list of its names, and then each of its files.
func (f File) Contents() []File {
	if f.embedded || !isFolder(f.Name) {
		return nil
	}
	all := []File{{Name: f.Name, Ledger: f.Ledger, isListed: true}}
	_ = f.walk(func(name string, entry fs.DirEntry) { // the run reports a fault
		if entry.Type().IsRegular() {
			all = append(all, File{Name: filepath.ToSlash(filepath.Join(f.Name, name)), Ledger: f.Ledger, isStreamed: true})
		}
	})
	return all
}

// listing is all that a guest sees of a folder but the bytes of its files.
func (f File) listing() (string, error) {
	var text strings.Builder
	err := f.walk(func(name string, entry fs.DirEntry) {
		target := ""
		if entry.Type() == fs.ModeSymlink {
			target, _ = os.Readlink(filepath.Join(f.Name, name)) // the run reports a fault
		}
		fmt.Fprintf(&text, "%q %v %q\n", name, entry.Type(), target)
	})
	return text.String(), err
}
