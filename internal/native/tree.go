package native

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
)

// A tree is the folders that a build writes in. Make builds again only what is older than its sources, and we cannot know
// which new files are the build's. So none is removed: each that a build wrote is dated back, and gets its date again at the end.
type tree struct {
	folders    []string
	list, skip string
	made       map[string]time.Time // when a build wrote each
}

var longAgo = time.Date(1971, 1, 1, 0, 0, 0, 0, time.UTC)

// openTree takes up the list of an earlier round. What is in the folder skip is no part of the tree, unless it is in another that is named.
func openTree(list, skip string, folders []string) *tree {
	t := &tree{folders: folders, list: list, skip: skip, made: map[string]time.Time{}}
	data, _ := os.ReadFile(list)
	_ = json.Unmarshal(data, &t.made) // a first round has none
	t.dateBack()
	return t
}

func (t *tree) dates() map[string]time.Time {
	dates := map[string]time.Time{}
	for _, folder := range t.folders {
		folder, _ = filepath.EvalSymlinks(folder)
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not the build's
			if err == nil && entry.IsDir() && path != folder && (path == t.skip || entry.Name() == ".git") {
				return fs.SkipDir
			} else if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
				dates[path] = info.ModTime()
			}
			return nil
		})
	}
	return dates
}

// redate changes the date of each made file that still has the expected one, and so has not been edited.
func (t *tree) redate(from, to func(written time.Time) time.Time) {
	for path, written := range t.made {
		if info, err := os.Lstat(path); err == nil && info.ModTime().Equal(from(written)) {
			_ = os.Chtimes(path, time.Time{}, to(written)) // if it stays, the build that misses it is refused
		}
	}
}

func asWritten(written time.Time) time.Time { return written }
func backdated(time.Time) time.Time         { return longAgo }

func (t *tree) dateBack() { t.redate(asWritten, backdated) }

// rebuild returns the files that a build wrote. They are dated back even if it fails, so that the user's next build takes none of ours.
func (t *tree) rebuild(build func() error) (made map[string]bool, err error) {
	before, made := t.dates(), map[string]bool{}
	err = build()
	for path, date := range t.dates() {
		if !date.Equal(before[path]) {
			t.made[path], made[path] = date, true
		}
	}
	t.dateBack()
	data, _ := json.Marshal(t.made) // it holds only text and times
	return made, errors.Join(err, atomicfile.Write(t.list, data))
}

func (t *tree) restore() { t.redate(backdated, asWritten) }
