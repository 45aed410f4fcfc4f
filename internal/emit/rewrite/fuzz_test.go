package rewrite_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/emit/rewrite"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/testgen/cxxgen"
)

// smallFiles are a library, and a program with a fixed place and its relocations. Neither need run.
func smallFiles(t testing.TB) (files [][]byte) {
	need(t, "g++")
	for _, flags := range []string{"-shared -fPIC -Wl,-z,pack-relative-relocs", "-fno-pie -no-pie -Wl,-q,-emain"} {
		path := filepath.Join(t.TempDir(), "small")
		command := exec.Command("g++", append(strings.Fields(flags), "-O2", "-w", "-nostartfiles", "-Wl,--build-id,-z,noseparate-code,-z,norelro", "-xc++", "-", "-o", path)...)
		command.Stdin = strings.NewReader(cxxgen.Program(1, 3))
		messages, err := command.CombinedOutput()
		require.NoError(t, err, "%s", messages)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		files = append(files, data)
	}
	return files
}

// rewriteAll rewrites a file as if each function's first instruction had run, with the blocks in reverse.
func rewriteAll(data []byte) ([]byte, error) {
	// With no training it fails, but says whether the file is fit to be read.
	if _, err := rewrite.New("small", data, nil); !strings.Contains(err.Error(), "nothing can be moved") {
		return nil, err
	}
	file, err := binary.Read("small", bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	run := &recording.Recording{Objects: []binary.Object{file.Object}}
	for _, f := range file.Funcs {
		if in, ok := file.Set.Decode(file.Text[f.Offset:f.End()]); ok {
			run.Ranges = append(run.Ranges, recording.Range{Start: recording.Address{Offset: f.Offset}, Size: in.Size, Instructions: 1, Count: 1, Target: recording.Address{Object: cfg.None}})
		}
	}
	plan, err := rewrite.New("small", data, []*recording.Recording{run})
	if err != nil {
		return nil, err
	}
	plan.Relocate(run)
	moved := run.Objects[1].Funcs
	program, layout := &cfg.Program{Objects: []cfg.Object{{Funcs: len(moved), IsNew: true}}}, cfg.Layout(nil)
	for i, f := range moved {
		program.Funcs, layout = append(program.Funcs, f.Apart.Graph("f", f.Offset, f.Size)), append(layout, cfg.Slot{Func: i})
		for b := len(f.Apart.Blocks) - 1; b > 0; b-- {
			layout = append(layout, cfg.Slot{Func: i, Block: b})
		}
	}
	return plan.Write(program, cost.Place(program, layout, nil), 0, 0)
}

// Most bytes of a file do not matter, so this aims at the headers too.
func TestDamagedFilesCauseNoPanic(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range smallFiles(t) {
		_, err := rewriteAll(file)
		require.NoError(t, err)
		for i := range 1500 {
			data := bytes.Clone(file)
			for range 1 + random.IntN(3) {
				at := []int{random.IntN(len(data)), random.IntN(600), len(data) - 1 - random.IntN(1500)}[random.IntN(3)]
				data[at] = []byte{0, 1, 0xff, data[at] + 1, data[at] ^ 1<<random.IntN(8)}[random.IntN(5)]
			}
			require.NotPanics(t, func() { _, _ = rewriteAll(data) }, "file %d", i)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for _, file := range smallFiles(f) {
		f.Add(file)
	}
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = rewriteAll(data) })
}
