package native

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/emit/clang"
)

// Every build has these, so that they differ in layout alone.
var (
	commonFlags = []string{"-ffunction-sections", "-funique-internal-linkage-names"}
	mapFlags    = []string{"-fbasic-block-address-map"}
	// Under LTO it is the linker that generates code, and the compiler's flags do nothing.
	linkFlags = []string{"-fuse-ld=lld", "-Wl,--emit-relocs", "-Wl,--thinlto-cache-dir=", "-Wl,--lto-basic-block-address-map"}
)

// withLLVM adds options of LLVM's code generator.
func (r recipe) withLLVM(options ...string) recipe {
	for _, option := range options {
		r.Generate, r.Link = append(slices.Clip(r.Generate), "-mllvm", option), append(slices.Clip(r.Link), "-Wl,-mllvm,"+option)
	}
	return r
}

// keyOf returns a text that differs if a word does, or the contents of a file.
func keyOf(words, files []string) (string, error) {
	key := fmt.Sprintf("%q", words)
	for _, file := range files {
		sum, err := hashFile(file)
		if err != nil {
			return "", err
		}
		key += " " + sum
	}
	return key, nil
}

// step makes the file target. With -resume it keeps one that was made from the same words and files.
func (r *round) step(target string, words, files []string, work func() error) error {
	key, err := keyOf(words, files)
	if err != nil {
		return err
	}
	stamp := target + ".done"
	if old, _ := os.ReadFile(stamp); r.Resume && string(old) == key && exists(target) {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.RemoveAll(stamp)); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(key), 0o666)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hashFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// runStep is a step that runs a build on an input, which -before may be the one to write.
func (r *round) runStep(ctx context.Context, target string, l *layout, in Input, work func() error) error {
	stdin, err := r.prepare(ctx, l.binary, in)
	if err != nil {
		return err
	}
	stdin.Close()
	return r.step(target, append([]string{r.Before}, in.Args...), append(in.files(), l.binary), work)
}

// buildExport builds one of our layouts, and holds the binary to it.
func (r *round) buildExport(ctx context.Context, l *layout, export *clang.Export) error {
	blocks, symbols, padding := l.path("blocks.txt"), l.path("symbols.txt"), l.path("padding.s")
	err := errors.Join(os.MkdirAll(l.folder, 0o777),
		os.WriteFile(blocks, export.BlockList, 0o666), os.WriteFile(symbols, export.SymbolOrder, 0o666), os.WriteFile(padding, export.Padding, 0o666))
	if err != nil {
		return err
	}
	if _, err := process.Output(ctx, r.tools.clang, "-c", padding, "-o", l.path("padding.o")); err != nil {
		return err
	}
	how := r.optimised
	how.BlockList = blocks
	for _, flag := range []string{
		l.path("padding.o"), "--symbol-ordering-file=" + symbols, "--no-warn-symbol-ordering", "--lto-basic-block-sections=" + blocks, "-mllvm=-align-loops=1",
	} {
		how.Link = append(how.Link, "-Xlinker", flag)
	}
	if err := r.build(ctx, l, how, blocks, symbols, padding); err != nil {
		return err
	}
	return r.step(l.path("verified"), nil, []string{l.binary, blocks, symbols, padding}, func() error {
		if err := clang.Verify(ctx, export.Pieces, l.binary, r.tools.readobj); err != nil {
			return fmt.Errorf("the binary does not have the layout: %w", err)
		}
		return os.WriteFile(l.path("verified"), nil, 0o666)
	})
}
