package estimate

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// locateByFile pairs perf's files with the objects by their names. The first object must be among them, by its name or its code.
func (e *Evidence) locateByFile(p *foreign.Profile) (func(foreign.Place) (*object, recording.Address), error) {
	objects, paths := map[string]*object{}, e.withoutNamesakes(slices.Sorted(maps.Keys(p.Files)))
	isFirst := func(file string) bool { return path.Base(file) == e.objects[0].Name }
	if !slices.ContainsFunc(paths, isFirst) {
		isFirst = func(file string) bool { return hashOf(file) == e.objects[0].Hash }
	}
	hasFirst := false
	for _, file := range paths {
		i := slices.IndexFunc(e.objects, func(o *object) bool { return o.Name == path.Base(file) && o.Hash != "" })
		if isFirst(file) {
			i, hasFirst = 0, true
		} else if i < 0 {
			continue
		}
		o := e.objects[i]
		if isWanted, err := e.load(o, file); err != nil {
			return nil, err
		} else if !isWanted {
			continue
		}
		if theirs, ours := p.Files[file], o.file.BuildID(); theirs != "" && ours != "" && !strings.HasPrefix(theirs, ours) { // perf pads a short one
			return nil, fmt.Errorf("it is a profile of another build of %s: that has the build id %s, and %s has %s", o.Name, theirs, o.file.Path, ours)
		}
		objects[file] = o
	}
	if !hasFirst {
		return nil, fmt.Errorf("it is a profile of another program: none of its processes loaded %s", e.objects[0].Name)
	}
	return func(at foreign.Place) (*object, recording.Address) {
		o := objects[at.In]
		if o != nil {
			if offset, isCode := o.file.OffsetOf(at.Offset); isCode {
				return o, o.address(offset)
			}
		}
		return o, nowhere
	}, nil
}

// withoutNamesakes drops the files that only have an object's name, where another of that name has its code too.
func (e *Evidence) withoutNamesakes(paths []string) []string {
	byName := map[string][]string{}
	for _, file := range paths {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	isNamesake := map[string]bool{}
	for name, files := range byName {
		i := slices.IndexFunc(e.objects, func(o *object) bool { return o.Name == name && o.Hash != "" })
		if i < 0 || len(files) == 1 {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return hashOf(file) == e.objects[i].Hash })
		for _, file := range others {
			isNamesake[file] = len(others) < len(files)
		}
	}
	return slices.DeleteFunc(paths, func(file string) bool { return isNamesake[file] })
}

// hashOf is empty for what is no binary.
func hashOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(path) // then it is none
	file, err := binary.Read(path, bytes.NewReader(data))
	if err != nil {
		return ""
	}
	return file.Hash
}

// locateBySymbol takes the object that has most of the profile's symbols.
func (e *Evidence) locateBySymbol(p *foreign.Profile) (func(foreign.Place) (*object, recording.Address), error) {
	isNamed := map[string]bool{}
	note := func(at foreign.Place) {
		name, _, _ := strings.Cut(at.In, "/")
		isNamed[name] = true
	}
	for at := range p.Samples {
		note(at)
	}
	for edge := range p.Edges {
		note(edge.From)
	}
	o, most := e.objects[0], 0
	for _, other := range e.objects {
		named := 0
		for _, f := range other.Funcs {
			if slices.ContainsFunc(f.Symbols, func(name string) bool { return isNamed[name] }) {
				named++
			}
		}
		if named > most {
			o, most = other, named
		}
	}
	if isWanted, err := e.load(o, ""); err != nil {
		return nil, err
	} else if !isWanted {
		return nil, fmt.Errorf("it is a profile of %s, which -objects leaves out", o.Name)
	}
	names, err := foreign.ReadBoltNames(o.file.ELF)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.file.Path, err)
	}
	return func(at foreign.Place) (*object, recording.Address) {
		if start, isKnown := names.Addresses[at.In]; isKnown {
			return o, o.address(start + int(at.Offset) - o.file.Origin)
		} else if at.In != "" {
			return o, nowhere
		}
		return nil, nowhere
	}, nil
}
