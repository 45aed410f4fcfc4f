package request

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// Inputs name what programs run on. Those left empty come from the inputs folder beside each program.
type Inputs struct {
	Train, Profiles []string
	Ref             string
	Args            *source.Arguments
	Env             []string       `json:",omitempty"`
	Mounts          []source.Mount `json:",omitempty"`
	Limits          source.Limits
	Counts          []string
	Readobj         string
	Crashed, Stale  bool
	Binaries        []string
	source.Methods  `json:"-"`
}

// Check refuses inputs that would be ignored, or found empty at a second reading.
func (in Inputs) Check(files []source.File, sweep *setting.Sweep) error {
	with := func(wanted setting.Traits) []source.File {
		return slices.DeleteFunc(slices.Clone(files), func(f source.File) bool { return !f.Traits().Has(wanted) })
	}
	if err := in.Methods.Check(sweep); err != nil {
		return UsageError{err}
	}
	isForeign := func(name string) bool { return source.File{Name: name}.IsForeignProfile() }
	hasForeign, trainsBinary := slices.ContainsFunc(in.Profiles, isForeign), in.Stale && slices.ContainsFunc(in.Train, isRecording) && len(with(setting.Native)) > 0
	switch {
	case hasForeign && slices.ContainsFunc(in.Profiles, func(name string) bool { return !isForeign(name) && (source.File{Name: name}).Exists() }):
		return Usage("-profile cannot add BOLT's or perf's profiles to others")
	case hasForeign && len(with(setting.Native)) < len(files):
		return Usage("BOLT's and perf's profiles are of machine code: give them beside a binary or a recording")
	case (hasForeign || trainsBinary) && in.Counts != nil:
		return Usage("-counts goes only with a .jsonl as -profile")
	case in.Stale && in.Profiles != nil:
		return Usage("-stale needs the old build's code, which only a recording has: give one as -train")
	case in.Train != nil && in.Profiles != nil:
		return Usage("give -train or -profile, not both")
	case in.Ref != "" && len(with(setting.Compiled)) == 0 && len(with(setting.Recorded)) > 0:
		return Usage("-ref is a program's standard input; a recording is itself the measured run")
	case trainsBinary && in.Ref == "":
	case (in.Train != nil || in.Ref != "") && len(with(setting.Runs)) == 0:
		return Usage("-train and -ref are a program's standard input; to train a .jsonl or a binary on other counts, use -profile")
	case slices.ContainsFunc(in.Train, isRecording) && len(with(setting.Recorded)) == 0:
		return Usage("-train names a recording, which trains only another recording, or with -stale a binary")
	case in.Args != nil && len(with(setting.TakesArguments)) == 0:
		return Usage("-args is for a WASI program: a .wasm, or its .ir")
	case len(in.Env)+len(in.Mounts) > 0 && len(with(setting.TakesArguments)) == 0:
		return Usage("-dir and -env are for a WASI program: a .wasm, or its .ir")
	}
	if binaries := with(setting.Estimated); len(in.Counts) > 0 && len(binaries) != 1 {
		return Usage(fmt.Sprintf("-counts is for exactly one ELF binary, and the files include %d", len(binaries)))
	}
	readings := 0.0
	for _, f := range files {
		if f.Name == source.Stdin {
			readings = sweep.Count(setting.Building, f.Traits())
		}
	}
	for _, names := range [][]string{append(slices.Clip(in.Train), in.Ref), in.Profiles, in.Counts} {
		if slices.Contains(names, source.Stdin) {
			readings++
		}
	}
	if readings > 1 {
		return Usage("standard input (-) can be read only once: name a file")
	}
	return nil
}

func isRecording(name string) bool { return source.File{Name: name}.Traits().Has(setting.Recorded) }

// AddMount takes FOLDER[:GUEST].
func (in *Inputs) AddMount(text string) error {
	m, err := source.ParseMount(text)
	if at := slices.IndexFunc(in.Mounts, func(other source.Mount) bool { return other.Guest == m.Guest }); err == nil && at >= 0 {
		return fmt.Errorf("%s is at %s already: give each folder a place, as in FOLDER:/data", in.Mounts[at].Folder, m.Guest)
	}
	in.Mounts = append(in.Mounts, m)
	return err
}

// AddVariable takes NAME=VALUE. A name has one value.
func (in *Inputs) AddVariable(text string) error {
	name, _, hasValue := strings.Cut(text, "=")
	if name == "" || !hasValue || strings.Contains(text, "\x00") {
		return errors.New("want NAME=VALUE")
	}
	if at := slices.IndexFunc(in.Env, func(other string) bool { return strings.HasPrefix(other, name+"=") }); at < 0 {
		in.Env = append(in.Env, text)
	} else if in.Env[at] != text {
		return fmt.Errorf("the variable %s is given two values", name)
	}
	return nil
}

// Files returns those that the inputs name, and those in their folders.
func (in Inputs) Files(ledger *source.Ledger) (files []source.File) {
	for _, name := range slices.Concat(in.Train, in.Profiles, []string{in.Ref}, in.Counts, in.Binaries) {
		if name != "" {
			files = append(files, source.File{Name: name, Ledger: ledger})
		}
	}
	for _, m := range in.Mounts {
		files = append(files, source.File{Name: m.Folder, Ledger: ledger}.Contents()...)
	}
	return files
}

// Read reads the files that all programs share.
func (in Inputs) Read(ctx context.Context, ledger *source.Ledger) (read source.Inputs, err error) {
	file := func(name string) source.File { return source.File{Name: name, Ledger: ledger} }
	key, _ := json.Marshal(in) // it holds only text and numbers
	read = source.Inputs{
		Limits: in.Limits, Args: in.Args, Env: in.Env, Mounts: in.Mounts, Native: source.Native{Readobj: in.Readobj}, Files: in.Files(ledger),
		Crashed: in.Crashed, Stale: in.Stale, Binaries: ledger.Files(in.Binaries...), Methods: in.Methods, Key: string(key),
	}
	for _, name := range in.Counts {
		read.Native.Counts = append(read.Native.Counts, file(name))
	}
	for _, name := range in.Train {
		if isRecording(name) {
			read.Recordings = append(read.Recordings, file(name))
			continue
		}
		input, failure := source.ReadInput(file(name))
		if read.Train, err = append(read.Train, input), cmp.Or(err, failure); name == in.Ref {
			read.Ref = input // a pipe can be read only once
		}
	}
	for _, name := range in.Profiles {
		err = cmp.Or(err, read.AddProfile(ctx, file(name)))
	}
	for _, f := range read.Binaries {
		_, failure := f.Binary()
		err = cmp.Or(err, failure)
	}
	if err == nil && in.Ref != "" && read.Ref == nil {
		read.Ref, err = source.ReadInput(file(in.Ref))
	}
	return read, err
}
