package native

import (
	"cmp"
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
)

// A recipe tells the compiler wrappers what to add to a build.
//
// A source file is compiled in two steps, each cached: to optimised bitcode,
// which all layouts share, and from there to an object. So another layout costs
// only code generation, and only in the files that it changes.
type recipe struct {
	Clang     string
	Optimise  []string // flags that shape the bitcode
	Generate  []string // flags of code generation
	Link      []string
	BlockList string // a file, or ""
	Profile   string // the hash of the profile that Optimise names
	Cache     string // a folder
	Outputs   string // a file that lists what the wrappers write
}

// ordered are the flags of code generation for our own layouts. Clang's padding was meant for its own order.
func ordered(list string) []string {
	return []string{"-fbasic-block-sections=list=" + list, "-falign-loops=1"}
}

// An invocation is a compiler's command line, as far as we need to understand it.
type invocation struct {
	options  []string // all but the sources and the output
	sources  []string
	output   string
	depFile  string
	compiles bool // -c
	isQuery  bool // it makes no machine code
	isOpaque bool // it cannot be taken in two steps
	hasInput bool
}

var (
	takesValue = strings.Fields(`-o -x -I -D -U -L -l -u -z -e -T -MF -MT -MQ -include -imacros -isystem -iquote -idirafter -isysroot
		-include-pch -mllvm -Xclang -Xlinker -Xassembler -Xpreprocessor -target --param`)
	sourceEndings = strings.Fields(".c .cc .cpp .cxx .c++ .C")
)

func parseInvocation(args []string) (in invocation) {
	for i := 0; i < len(args); i++ {
		arg, words := args[i], args[i:i+1]
		if slices.Contains(takesValue, arg) && i+1 < len(args) {
			words, i = args[i:i+2], i+1
		}
		switch value := words[len(words)-1]; {
		case arg == "-o":
			in.output = value
			continue
		case slices.Contains(sourceEndings, filepath.Ext(arg)) && !strings.HasPrefix(arg, "-"):
			in.sources, in.hasInput = append(in.sources, arg), true
			continue
		case arg == "-MF":
			in.depFile = value
		case arg == "-c":
			in.compiles = true
		case slices.Contains([]string{"-E", "-M", "-MM", "-S", "-r", "-fsyntax-only"}, arg):
			in.isQuery = true
		case !strings.HasPrefix(arg, "-") || arg == "-":
			in.hasInput, in.isOpaque = true, true
		case slices.ContainsFunc([]string{"-flto", "-emit-llvm", "-gsplit-dwarf", "-save-temps", "-Wp,", "-o", "-MF"}, func(p string) bool { return strings.HasPrefix(arg, p) }):
			in.isOpaque = true
		}
		in.options = append(in.options, words...)
	}
	if in.compiles && in.output == "" && len(in.sources) == 1 {
		in.output = strings.TrimSuffix(filepath.Base(in.sources[0]), filepath.Ext(in.sources[0])) + ".o"
	}
	return in
}

// A wrapper is one call of the compiler.
type wrapper struct {
	recipe
	driver         []string
	stdout, stderr io.Writer
}

// Wrap does what clang would do with the arguments, under the recipe in a file. It returns clang's exit status.
func Wrap(ctx context.Context, recipePath string, isCXX bool, args []string, stdout, stderr io.Writer) (int, error) {
	w := wrapper{stdout: stdout, stderr: stderr}
	data, err := os.ReadFile(recipePath)
	if err := cmp.Or(err, json.Unmarshal(data, &w.recipe)); err != nil {
		return 1, err
	}
	if isCXX {
		w.driver = []string{"--driver-mode=g++"}
	}
	err = w.wrap(ctx, args)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(1, exit.ExitCode()), nil
	}
	return 0, err
}

func (w wrapper) clang(ctx context.Context, args ...[]string) error {
	command := exec.CommandContext(ctx, w.Clang, slices.Concat(append([][]string{w.driver}, args...)...)...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, w.stdout, w.stderr
	return command.Run()
}

// Our flags must not trip a build that has -Werror.
var quiet = []string{"-Qunused-arguments", "-Wno-backend-plugin", "-Wno-profile-instr-unprofiled", "-Wno-profile-instr-out-of-date"}

func (w wrapper) wrap(ctx context.Context, args []string) error {
	in := parseInvocation(args)
	if in.isQuery || !in.hasInput {
		return w.clang(ctx, args)
	}
	if err := noteOutput(w.Outputs, in.output); err != nil {
		return err
	}
	if in.compiles && len(in.sources) == 1 && !in.isOpaque && in.output != os.DevNull {
		return w.compile(ctx, in)
	}
	added := slices.Concat(quiet, w.Optimise, w.Generate)
	if w.BlockList != "" {
		added = append(added, ordered(w.BlockList)...)
	}
	if !in.compiles {
		added = append(added, w.Link...)
	}
	return w.clang(ctx, args, added)
}

func noteOutput(list, path string) error {
	log, err := os.OpenFile(list, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if path != "" {
		path, _ = filepath.Abs(path)
	}
	_, err = log.WriteString(path + "\x00")
	return cmp.Or(err, log.Close())
}

// cached returns the cache's file for some words, which make writes if it is not there yet.
func (w wrapper) cached(ending string, words []string, make func(path string) error) (string, error) {
	path := filepath.Join(w.Cache, fmt.Sprintf("%x%s", sha256.Sum256(fmt.Appendf(nil, "%q", words)), ending))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	defer os.Remove(draft)
	if err := make(draft); err != nil {
		return "", err
	}
	return path, os.Rename(draft, path)
}

func (w wrapper) compile(ctx context.Context, in invocation) error {
	bitcode, err := w.optimise(ctx, in)
	if err != nil {
		return err
	}
	generate := func(flags ...string) func(string) error {
		return func(path string) error {
			return w.clang(ctx, withoutHeaderList(in.options), quiet, commonFlags, w.Generate, flags, []string{"-Xclang", "-disable-llvm-passes", "-x", "ir", bitcode, "-o", path})
		}
	}
	words := append([]string{bitcode}, w.Generate...)
	var flags []string
	if w.BlockList != "" {
		list, err := w.ownList(bitcode)
		if err != nil {
			return err
		}
		flags, words = ordered(list), append(words, list)
	}
	object, err := w.cached(".o", words, generate(flags...))
	if err != nil {
		return err
	}
	if w.BlockList == "" { // by its symbols, later layouts know this file's functions
		_ = os.Symlink(object, bitcode+".o") // an earlier build's serves as well
	}
	return copyFile(object, in.output)
}

func withoutHeaderList(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(o string) bool { return o == "-MD" || o == "-MMD" })
}

// preprocess returns the source with its headers, which a build may rewrite between two calls.
func (w wrapper) preprocess(ctx context.Context, in invocation) (string, error) {
	var text strings.Builder
	w.stdout, w.stderr = &text, io.Discard
	err := w.clang(ctx, withoutHeaderList(in.options), in.sources, quiet, []string{"-E", "-w"})
	return text.String(), err
}

// optimise returns the bitcode. The list of headers that a build asks for is kept with it.
func (w wrapper) optimise(ctx context.Context, in invocation) (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	source, err := w.preprocess(ctx, in)
	if err != nil {
		return "", cmp.Or(w.clang(ctx, in.options, in.sources, []string{"-fsyntax-only"}), err) // clang says why
	}
	options := in.options
	wantsHeaders := slices.Contains(options, "-MD") || slices.Contains(options, "-MMD")
	depFile := cmp.Or(in.depFile, strings.TrimSuffix(in.output, filepath.Ext(in.output))+".d")
	if wantsHeaders && !slices.Contains(options, "-MT") && !slices.Contains(options, "-MQ") {
		options = append(slices.Clip(options), "-MQ", in.output)
	}
	words := slices.Concat([]string{w.Clang, w.Profile, folder, source, in.sources[0]}, w.driver, options, w.Optimise)
	bitcode, err := w.cached(".bc", words, func(path string) error {
		headers := []string{"-MF", strings.TrimSuffix(path, filepath.Ext(path)) + ".d"}
		return w.clang(ctx, options, in.sources, quiet, w.Optimise, headers, []string{"-emit-llvm", "-o", path})
	})
	if err == nil && wantsHeaders {
		err = copyFile(bitcode+".d", depFile)
	}
	return bitcode, err
}

// ownList returns a block list with only the functions of one file, so that its name changes only if they do.
func (w wrapper) ownList(bitcode string) (string, error) {
	whole, err := os.ReadFile(w.BlockList)
	if err != nil {
		return "", err
	}
	object, err := elf.Open(bitcode + ".o")
	if err != nil { // a file that clang's own layout did not build
		return w.cached(".txt", []string{string(whole)}, func(path string) error { return os.WriteFile(path, whole, 0o666) })
	}
	defer object.Close()
	symbols, _ := object.Symbols() // a file may have none
	defined := map[string]bool{}
	for _, s := range symbols {
		defined[s.Name] = s.Section != elf.SHN_UNDEF
	}
	var own strings.Builder
	keep := true
	for line := range strings.Lines(string(whole)) {
		if names, isFunction := strings.CutPrefix(line, "f "); isFunction {
			keep = slices.ContainsFunc(strings.Fields(names), func(name string) bool { return defined[name] })
		}
		if keep {
			own.WriteString(line)
		}
	}
	return w.cached(".txt", []string{own.String()}, func(path string) error { return os.WriteFile(path, []byte(own.String()), 0o666) })
}

// copyFile makes a new file, with pages of its own.
func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if old, err := os.Lstat(to); err == nil && !old.IsDir() && old.Mode()&(os.ModeDevice|os.ModeNamedPipe) == 0 {
		os.Remove(to) // if it stays, the writing fails or replaces it
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}

func writeJSON(path string, r recipe) error {
	data, _ := json.Marshal(r) // it holds only text
	return atomicfile.Write(path, data)
}
