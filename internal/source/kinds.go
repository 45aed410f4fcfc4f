package source

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"io"
	"strings"

	"github.com/tracesched/tracesched/internal/files/textfile"
	"github.com/tracesched/tracesched/internal/source/foreign"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/ir/tiger"
	"github.com/tracesched/tracesched/ir/wasm"
)

// A kind is one kind of input. It sets translate if it is a source program, and load unless it is compiled from those trees.
// One that does not run comes with its counts, so it also serves for -profile. Another tool's profile serves only for that.
type kind struct {
	name        string
	detect      func(File) bool
	traits      setting.Traits
	translate   func(name string, r io.Reader, options frame.Options) (*ir.Program, error)
	load        func(context.Context, File, setting.Values, Inputs) (*Subject, error)
	readForeign func(context.Context, File) (*foreign.Profile, error)
}

const sourceProgram = setting.Runs | setting.Compiled

// kinds are tried in order.
var kinds = []kind{
	{name: "a native binary", detect: File.isBinary, traits: setting.Native | setting.Estimated, load: loadBinary},
	{name: "a recording", detect: File.isRecording, traits: setting.Runs | setting.Native | setting.Recorded, load: loadRecording},
	{name: "a profile", detect: endsIn(".jsonl"), load: loadProfile},
	{name: "a Tiger program", detect: endsIn(".tig"), traits: sourceProgram | setting.Nested, translate: tiger.Translate},
	{name: "a WebAssembly module", detect: endsIn(".wasm"), traits: sourceProgram | setting.TakesArguments, translate: withoutOptions(wasm.Translate), load: loadModule},
	{name: "a program", detect: isIR, traits: sourceProgram | setting.TakesArguments, translate: withoutOptions(ir.Parse)},
	{name: "a profile for BOLT", detect: endsIn(".fdata"), readForeign: asText(foreign.ReadBolt)},
	{name: "a profile of perf's", detect: File.isPerfData, readForeign: readPerfData},
	{name: "a profile of perf's", detect: File.isPerfScript, readForeign: asText(foreign.ReadPerfScript)},
}

// ForeignKinds lists those of other tools' profiles.
const ForeignKinds = "an .fdata, a perf.data, or the text of perf script --show-mmap-events"

var unknownKind = kind{traits: sourceProgram | setting.TakesArguments, translate: func(name string, _ io.Reader, _ frame.Options) (*ir.Program, error) {
	return nil, fmt.Errorf("%s: unknown kind of file: want .ir, .tig, .wasm, .rec or .jsonl, or an ELF binary", name)
}}

func endsIn(extension string) func(File) bool {
	return func(f File) bool { return f.extension() == extension }
}

func (f File) isRecording() bool { return f.extension() == ".rec" }

func isIR(f File) bool { return f.extension() == ".ir" || f.Name == Stdin }

func withoutOptions(read func(string, io.Reader) (*ir.Program, error)) func(string, io.Reader, frame.Options) (*ir.Program, error) {
	return func(name string, r io.Reader, _ frame.Options) (*ir.Program, error) { return read(name, r) }
}

func asText(read func(string, io.Reader) (*foreign.Profile, error)) func(context.Context, File) (*foreign.Profile, error) {
	return func(_ context.Context, f File) (*foreign.Profile, error) {
		f.isStreamed = true
		r, err := f.Open()
		if err != nil {
			return nil, err
		}
		defer r.Close()
		return read(f.Name, r)
	}
}

func readPerfData(ctx context.Context, f File) (*foreign.Profile, error) {
	f.isStreamed = true
	f.Reread()
	return foreign.ReadPerfData(ctx, f.Name)
}

// start returns the first bytes of a file, by which it is known whatever its name. A pipe has none: it could not be read again.
func (f File) start(bytes int64) string {
	if f.embedded || !f.IsRegular() {
		return ""
	}
	r, err := f.openUnwatched()
	if err != nil {
		return ""
	}
	defer r.Close()
	start, _ := io.ReadAll(io.LimitReader(r, bytes)) // whoever reads the file reports a fault
	return string(start)
}

func (f File) isBinary() bool { return f.start(int64(len(elf.ELFMAG))) == elf.ELFMAG }

func (f File) isPerfData() bool { return f.start(int64(len(foreign.PerfMagic))) == foreign.PerfMagic }

func (f File) isPerfScript() bool {
	const pastHeader = 64 << 10
	text, _ := io.ReadAll(textfile.NewReader(strings.NewReader(f.start(pastHeader)))) // the last character may be cut
	return f.extension() == ".perfscript" || bytes.Contains(text, []byte(foreign.RecordMark))
}

// IsForeignProfile reports whether the file is another tool's profile.
func (f File) IsForeignProfile() bool { return f.kind().readForeign != nil }

func (f File) kind() kind {
	for _, k := range kinds {
		if k.detect(f) {
			return k
		}
	}
	return unknownKind
}

// KindName says what the file is, as in "a profile", or is empty if it is no kind of input.
func (f File) KindName() string { return f.kind().name }

// Traits tells which settings and flags apply to the file.
func (f File) Traits() setting.Traits {
	if f.embedded {
		return sourceProgram
	}
	return f.kind().traits
}

// Load reads a file, and compiles it if it is a source program.
func Load(ctx context.Context, f File, v setting.Values, inputs Inputs) (*Subject, error) {
	if k := f.kind(); k.load != nil {
		return k.load(ctx, f, v, inputs)
	}
	trees, err := f.Trees(v.Build)
	if err != nil {
		return nil, err
	}
	return Compile(f, trees, v.Build, inputs)
}

// Trees reads a source program. It is not yet verified.
func (f File) Trees(build setting.Build) (*ir.Program, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	k := f.kind()
	if k.readForeign != nil {
		return nil, fmt.Errorf("%s: this is %s, which has no code: give it as -profile, beside its binary or a recording", f.Name, k.name)
	} else if k.translate == nil {
		return nil, fmt.Errorf("%s: this is %s: it has graphs, which dump -format=dot draws, but no program that can be run or printed", f.Name, k.name)
	}
	return k.translate(f.Name, r, build.Frame)
}
