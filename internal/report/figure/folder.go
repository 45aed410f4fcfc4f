package figure

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/source"
)

// Formats are those that a figure can be rendered in, the default first.
var Formats = []string{"svg", "pdf", "png"}

// captionsFile also tells the next writer which files are ours.
const captionsFile = "captions.txt"

// These know only the names that we give, and the notes that we write.
const namePattern = `((?:bars|gap|misses-by-size|copies|inlining|cycles)(?:-[A-Za-z0-9_-]+)?)`

var (
	figureFile  = regexp.MustCompile(`^` + namePattern + `\.(?:` + strings.Join(Formats, "|") + `)$`)
	captionLine = regexp.MustCompile(`^(?:` + namePattern + `: |No figure of )`)
)

// CaptionsIn returns the path of a folder's captions.
func CaptionsIn(folder string) string { return filepath.Join(folder, captionsFile) }

// Claims reports whether writing figures into a folder may write or remove a path.
func Claims(folder, path string) bool {
	name := filepath.Base(path)
	return path == folder || filepath.Dir(path) == folder && (name == captionsFile || slices.Contains(Formats, strings.TrimPrefix(filepath.Ext(name), ".")))
}

// listed returns the names of the figures that were written into the folder before. One line that is not ours disowns the captions.
func listed(folder string) (names []string, ours bool) {
	captions, _ := os.ReadFile(CaptionsIn(folder)) // there are none at first
	for line := range strings.Lines(string(captions)) {
		match := captionLine.FindStringSubmatch(line)
		if match == nil {
			return nil, false
		}
		names = append(names, match[1])
	}
	return names, true
}

// present returns the files in the folder that have a figure's name.
func present(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // there is no folder at first
	for _, entry := range entries {
		if figureFile.MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// CheckFolder reports why [WriteFolder] would fail, as far as can be known before.
func CheckFolder(folder string, inputs ...source.File) error {
	nearest := filepath.Clean(folder)
	info, err := os.Stat(nearest)
	for ; err != nil && nearest != filepath.Dir(nearest); info, err = os.Stat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write figures into %s: it is not a folder", folder)
	}
	if nearest != filepath.Clean(folder) {
		return atomicfile.Check(filepath.Join(nearest, rand.Text())) // whether the folder can be made
	}
	names, ours := listed(folder)
	outputs := []overwrite.Output{{Path: CaptionsIn(folder), Unnamed: true, IsEarlier: func(source.File) bool { return ours }}}
	for _, path := range present(folder) {
		isListed := slices.Contains(names, figureFile.FindStringSubmatch(filepath.Base(path))[1])
		outputs = append(outputs, overwrite.Output{Path: path, Unnamed: true, IsEarlier: func(source.File) bool { return isListed }})
	}
	return overwrite.Check(inputs, outputs...)
}

// WriteFolder writes all figures with their captions, and removes the earlier
// ones, which would pass for these. It returns a note of each that it cannot draw.
func WriteFolder(ctx context.Context, folder string, c *report.Comparison, formats []string) (notes []string, err error) {
	if formats == nil {
		formats = Formats[:1]
	}
	if err := CheckFolder(folder); err != nil {
		return nil, err
	}
	earlier, images := present(folder), map[string][]byte{}
	figures, notes := All(c)
	var captions strings.Builder
	for _, f := range figures {
		fmt.Fprintf(&captions, "%s: %s\n", f.Name, f.Caption)
		for _, format := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(formats, Formats)))) {
			path := filepath.Join(folder, f.Name+"."+format)
			if !slices.Contains(formats, format) && !slices.Contains(earlier, path) {
				continue // one that is there in another format is brought up to date
			}
			if images[path], err = f.Render(format); cmp.Or(err, ctx.Err()) != nil {
				return nil, cmp.Or(err, ctx.Err())
			}
		}
	}
	for _, note := range notes {
		fmt.Fprintln(&captions, printable(note))
	}
	// In this order the captions list every figure that is there, wherever the writing stops.
	err = os.MkdirAll(folder, 0o777)
	for _, path := range earlier {
		if err == nil && images[path] == nil {
			err = os.Remove(path)
		}
	}
	if err == nil {
		err = atomicfile.Write(CaptionsIn(folder), []byte(captions.String()))
	}
	for _, path := range slices.Sorted(maps.Keys(images)) {
		if err == nil {
			err = atomicfile.Write(path, images[path])
		}
	}
	return notes, err
}
