package native

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/optimize"
)

// Bolt is the rival with the options of BOLT's README. None of the sets brings huge pages.
const Bolt = "bolt"

const (
	readmeOptions = "reorder-blocks=ext-tsp reorder-functions=cdsort split-functions split-all-cold split-eh"
	copyOptions   = "split-strategy=cdsplit tail-duplication=cache"
)

// boltSets add to those. Two are what the builds of rustc and CPython give it.
var boltSets = map[string]string{
	Bolt:           "",
	"bolt-copies":  copyOptions,
	"bolt-rustc":   "split-strategy=cdsplit jump-tables=move icf=all",
	"bolt-cpython": "icf=1 inline-all inline-ap reorder-functions-use-hot-size peepholes=none jump-tables=aggressive indirect-call-promotion=all frame-opt=hot",
	"bolt-all":     copyOptions + " icf=1 jump-tables=aggressive indirect-call-promotion=all peepholes=all inline-small-functions inline-ap simplify-rodata-loads frame-opt=hot",
}

// BoltRivals returns the names of the sets.
func BoltRivals() []string { return slices.Sorted(maps.Keys(boltSets)) }

// boltOptions returns those of a rival. A name such as bolt+reorder-functions=random adds options, or replaces those of its set.
func boltOptions(name string) (options []string, isBolt bool) {
	own := strings.Split(name, "+")
	set, isBolt := boltSets[own[0]]
	for _, option := range slices.Concat(own[1:], strings.Fields(set), strings.Fields(readmeOptions)) {
		key, _, _ := strings.Cut(option, "=")
		if !slices.ContainsFunc(options, func(given string) bool { return strings.HasPrefix(given+"=", "-"+key+"=") }) {
			options = append(options, "-"+option)
		}
	}
	return options, isBolt
}

var errNoBolt = errors.New("BOLT is not installed: apt-get install bolt-22 libbolt-22-dev")

// findBolt returns the newest, or "".
func findBolt() string {
	installed, _ := filepath.Glob("/usr/lib/llvm-*/bin/llvm-bolt") // the pattern is well formed
	slices.Reverse(installed)
	path, _ := filepath.EvalSymlinks(newest(append(installed, "llvm-bolt")...)) // it looks for its run-time library beside itself
	return strings.TrimPrefix(path, ".")
}

// suitsBolt tells why BOLT cannot take the target.
func (r *round) suitsBolt() error {
	file, err := elf.Open(r.filesOf(nil)[r.targets[0]])
	if err != nil {
		return err
	}
	defer file.Close()
	switch {
	case findBolt() == "":
		return errNoBolt
	case len(r.targets) > 1:
		return errors.New("BOLT takes one file, and -objects names several")
	case file.Section(".rela.text") == nil || file.Section(".symtab") == nil:
		return errors.New("BOLT needs symbols and relocations: link with -Wl,--emit-relocs, and do not strip")
	}
	return nil
}

// runBolt rewrites the first build, on a profile of the same training runs.
func (r *round) runBolt(ctx context.Context, b *build) error {
	if err := r.suitsBolt(); err != nil {
		return err
	}
	profile, err := r.boltProfile()
	if err != nil {
		return err
	}
	options, _ := boltOptions(b.name)
	options, b.left = append(options, "-data="+profile.path), profile.missed
	if b.files, b.remake, err = r.bolt(ctx, b.folder, options, profile.path); err != nil {
		return err
	}
	leader, err := firstFunction(b.files[r.targets[0]])
	// BOLT has no option to shift its code, but padding after the first function shifts all the rest.
	b.place = func(ctx context.Context, folder string, lines int) (standin.Files, error) {
		padding := fmt.Sprintf("-pad-funcs=%s(/.*)?:%d", regexp.QuoteMeta(leader), lines*optimize.LineBytes)
		files, _, err := r.bolt(ctx, folder, append(slices.Clip(options), padding), profile.path)
		return files, err
	}
	return err
}

// bolt writes the rewritten target and BOLT's log into a folder, and returns the command too. The options name the inputs.
func (r *round) bolt(ctx context.Context, folder string, options []string, inputs ...string) (standin.Files, string, error) {
	target, tool := r.targets[0], findBolt()
	original, output := r.filesOf(nil)[target], filepath.Join(folder, filepath.Base(target))
	args := append([]string{original, "-o", output}, options...)
	err := r.step(output, args, append(inputs, tool, original), func() error {
		log, err := exec.CommandContext(ctx, tool, append(args, "-v=1")...).CombinedOutput()
		path := filepath.Join(folder, "bolt.log")
		if err != nil {
			err = fmt.Errorf("BOLT: %w; see %s\n%s", err, path, process.Tail(string(log)))
		}
		return errors.Join(err, os.WriteFile(path, log, 0o666))
	})
	return standin.Files{target: output}, shellquote.Join(append([]string{tool}, args...)...), err
}

// firstFunction names the one that BOLT's code starts with.
func firstFunction(path string) (string, error) {
	file, err := elf.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, first := file.Section(".text"), elf.Symbol{Value: ^uint64(0)}
	for _, s := range binary.FuncSymbols(file) {
		if text != nil && s.Size > 0 && text.Addr <= s.Value && s.Value < first.Value {
			first = s
		}
	}
	if first.Name == "" {
		return "", errors.New("BOLT's output has no functions in .text")
	}
	return first.Name, nil
}
