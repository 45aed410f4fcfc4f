package llvm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// A CountFile is a file that callgrind wrote.
type CountFile struct {
	Name string // for messages
	Open func() (io.ReadCloser, error)
}

// Counted is a binary's graphs with the counts of some runs.
type Counted struct {
	Program  *cfg.Program
	Profile  cfg.Profile
	Warnings []string // each tells why the counts may not be exact
}

// CountFiles returns the graphs with the exact counts of the parts, threads and processes of one run or more, as written by
//
//	valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes
//
// A run that does not fit the binary's blocks is refused, and so is a missing part or thread. A missing process, or a thread
// that only may be missing, draws a warning. If the map lists no successors, a graph has only its fall-throughs and the jumps that were taken.
func (b *Binary) CountFiles(files ...CountFile) (*Counted, error) {
	runs, err := parseFiles(files)
	if err != nil {
		return nil, err
	}
	counted := &Counted{}
	if counted.Warnings, err = checkWhole(runs); err != nil {
		return nil, err
	}
	for _, f := range b.funcs {
		if slices.ContainsFunc(f.Blocks, func(k binary.Block) bool { return k.Size > 0 && !holds(&b.text, k.Offset) }) {
			return nil, fmt.Errorf("%s: %s has code outside the section .text, where callgrind cannot place it", b.path, f.name)
		}
	}
	misfit := func(runs []*run, cause error) error {
		return fmt.Errorf("%s is not from a whole run of this build of %s: %w", names(runs), b.path, cause)
	}
	sum := &object{map[int]int64{}, map[transfer]int64{}}
	for _, p := range processes(runs) {
		found := false // a part or a thread may have run only in libraries
		for _, r := range p {
			if seen := b.objectIn(r); seen != nil {
				sum.add(seen)
				found = true
			}
		}
		if !found {
			return nil, misfit(p, fmt.Errorf("its command was %.80q", p[0].command))
		}
	}
	if counted.Program, counted.Profile, err = b.count(sum); err != nil {
		for _, warning := range counted.Warnings { // the likely cause
			err = fmt.Errorf("%w\n  %s", err, warning)
		}
		return nil, misfit(runs, err)
	}
	return counted, nil
}

func parseFiles(files []CountFile) (runs []*run, err error) {
	if len(files) == 0 {
		return nil, errors.New("want at least one of callgrind's files")
	}
	var events int64
	for _, file := range files {
		r, err := file.Open()
		if err != nil {
			return nil, err
		}
		run, err := parseCallgrind(file.Name, r, events)
		r.Close()
		// Callgrind leaves NAME empty when it writes NAME-01 and so on for threads.
		if errors.Is(err, errEmpty) && slices.ContainsFunc(files, func(f CountFile) bool { return f.Name == file.Name+"-01" }) {
			continue
		} else if err != nil {
			return nil, err
		}
		runs, events = append(runs, run), run.events
	}
	return runs, nil
}

func (o *object) add(other *object) {
	for address, n := range other.executed {
		o.executed[address] += n
	}
	for t, n := range other.transfers {
		o.transfers[t] += n
	}
}

func (b *Binary) count(seen *object) (*cfg.Program, cfg.Profile, error) {
	code := b.index()
	flows := make([]*flow, len(b.funcs))
	for i, f := range b.funcs {
		flows[i] = newFlow(f)
	}
	ran := false
	for _, address := range slices.Sorted(maps.Keys(seen.executed)) {
		if at, ok := code.find(address); ok {
			if err := flows[at.fn].noteExecuted(at.block, address, seen.executed[address]); err != nil {
				return nil, nil, fmt.Errorf("in %s, %w", b.funcs[at.fn].name, err)
			}
			ran = true
		}
	}
	if !ran {
		return nil, nil, errors.New("no block of the map ran")
	}
	entries := map[int]string{}
	for _, f := range b.funcs {
		entries[f.address()] = f.name // the last is the one with code
	}
	for _, t := range slices.SortedFunc(maps.Keys(seen.transfers), compareTransfers) {
		if at, ok := code.find(t.from); ok && seen.transfers[t] > 0 {
			if err := flows[at.fn].add(at.block, t, seen.transfers[t], entries); err != nil {
				return nil, nil, fmt.Errorf("in %s, %w", b.funcs[at.fn].name, err)
			}
		}
	}
	program, profile := &cfg.Program{}, cfg.Profile{}
	for _, flow := range flows {
		g, counts, err := flow.solve()
		if err != nil {
			return nil, nil, fmt.Errorf("in %s, %w", flow.name, err)
		}
		program.Funcs, profile = append(program.Funcs, g), append(profile, counts)
	}
	return program, profile, nil
}

func compareTransfers(a, b transfer) int {
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), strings.Compare(a.foreign, b.foreign))
}

// objectIn finds the binary among a run's objects: as the same file, or by its
// name, or, since it may have been renamed, as the program that was started.
func (b *Binary) objectIn(run *run) *object {
	own, _ := os.Stat(b.path) // nil is the same as no file
	started, _, _ := strings.Cut(run.command, " ")
	paths := slices.Sorted(maps.Keys(run.objects))
	for _, matches := range []func(path string) bool{
		func(path string) bool { info, err := os.Stat(path); return err == nil && os.SameFile(own, info) },
		func(path string) bool { return filepath.Base(path) == filepath.Base(b.path) },
		func(path string) bool { return filepath.Base(path) == filepath.Base(started) },
	} {
		if i := slices.IndexFunc(paths, matches); i >= 0 {
			return run.objects[paths[i]]
		}
	}
	return nil
}

// A codeIndex lists the blocks that are not empty, by address.
type codeIndex []location

type location struct {
	*binary.Block
	fn, block int
}

func (b *Binary) index() (code codeIndex) {
	for fn, f := range b.funcs {
		for i, k := range f.Blocks {
			if k.Size > 0 {
				code = append(code, location{&f.Blocks[i], fn, i})
			}
		}
	}
	slices.SortStableFunc(code, func(a, b location) int { return cmp.Compare(a.Offset, b.Offset) })
	return code
}

func (code codeIndex) find(address int) (location, bool) {
	i := sort.Search(len(code), func(i int) bool { return code[i].End() > address })
	if i == len(code) || address < code[i].Offset {
		return location{}, false
	}
	return code[i], true
}
