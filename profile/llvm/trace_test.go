package llvm

import (
	"bufio"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
)

// A tally counts blocks, edges and calls by their descriptions. Empty blocks are passed over.
type tally map[string]int64

func (c tally) add(n int64, words ...string) {
	if n != 0 {
		c[strings.Join(words, " ")] += n
	}
}

// follow is the oracle: it walks lackey's list of every instruction that ran.
func follow(t *testing.T, b *Binary, trace io.Reader) (seen tally, taken int64) {
	file, err := elf.Open(b.path)
	require.NoError(t, err)
	defer file.Close()
	text, err := file.Section(".text").Data()
	require.NoError(t, err)
	var base, previous, next int
	start := int(b.text.Addr)
	inText := func(address int) bool { return start <= address && address < start+len(text) }
	if file.Type == elf.ET_DYN {
		base = 0x108000 // where valgrind loads a program
	}
	owner := make([]*location, len(text)+1)
	for _, at := range b.index() {
		for a := at.Offset; a < at.End(); a++ {
			owner[a-start+1] = &at
		}
	}
	var current *location
	seen = tally{}
	for lines := bufio.NewScanner(trace); lines.Scan(); {
		rest, ok := strings.CutPrefix(lines.Text(), "I  ")
		if !ok {
			continue
		}
		addressText, sizeText, _ := strings.Cut(rest, ",")
		hex, _ := strconv.ParseInt(addressText, 16, 64)
		size, _ := strconv.Atoi(sizeText)
		address := int(hex)
		if address -= base; inText(address) && address != previous {
			at := owner[address-start+1]
			isEntry := at != nil && address == b.funcs[at.fn].address()
			returned := !inText(previous) || text[previous-start] == 0xc3
			if returned {
				if current = owner[address-start]; isEntry {
					current = nil
				}
			}
			if at != nil && address == at.Offset {
				f := b.funcs[at.fn]
				seen.add(1, "block", f.name, fmt.Sprint(at.block))
				switch {
				case current == nil || f.Blocks[at.block].IsPad:
				case isEntry && (current.fn != at.fn || at.block == 0):
					seen.add(1, "call", b.funcs[current.fn].name, fmt.Sprint(current.block), f.name)
				default:
					if seen.add(1, "edge", f.name, fmt.Sprint(current.block, at.block)); !returned && (address != next || b.funcs[current.fn].Blocks[current.block].IsIndirect) {
						taken++
					}
				}
			}
			if at != nil {
				current = at
			}
		}
		previous, next = address, address+size
	}
	return seen, taken
}

// describe also gives the transfers that the order of the binary's own blocks takes.
func describe(p *cfg.Program, profile cfg.Profile) (seen tally, taken int64) {
	seen, index := tally{}, p.Index()
	for f, g := range p.Funcs {
		for b, n := range profile[f].Blocks {
			if g.Blocks[b].Size > 0 {
				seen.add(n, "block", g.Name, fmt.Sprint(b))
			}
		}
		for e, n := range profile[f].Edges {
			from, to := g.Edges[e].From, g.Edges[e].To
			if to != from+1 || g.Blocks[from].Indirect {
				taken += n
			}
			if g.Blocks[from].Size > 0 {
				to += slices.IndexFunc(g.Blocks[to:], func(b cfg.Block) bool { return b.Size > 0 })
				seen.add(n, "edge", g.Name, fmt.Sprint(from, to))
			}
		}
		for _, call := range profile[f].Calls {
			if _, ok := index[call.Callee]; ok {
				seen.add(call.Count, "call", g.Name, fmt.Sprint(call.Block), call.Callee)
			}
		}
	}
	return seen, taken
}

func checkAgainstTrace(t *testing.T, path string, options ...string) {
	b := mustOpen(t, path)
	got, taken := describe(mustCount(t, b, callgrind(t, path, options...)))
	log := filepath.Join(t.TempDir(), "trace")
	execute(t, "valgrind", "--tool=lackey", "--trace-mem=yes", "--basic-counts=no", "--vex-guest-chase=no", "--log-file="+log, path)
	trace, err := os.Open(log)
	require.NoError(t, err)
	defer trace.Close()
	want, traced := follow(t, b, trace)
	require.Greater(t, len(want), 20)
	assert.Equal(t, want, got)
	if !slices.ContainsFunc(b.funcs, func(f *function) bool { return len(f.Blocks) > 1 && f.Blocks[0].EndsRange }) {
		assert.Equal(t, traced, taken, "taken transfers")
	}
}

func TestCountsAreThoseOfATrace(t *testing.T) {
	for name, c := range map[string]struct{ version, source, flags, options string }{
		"PIE":           {"19", "shapes.c", allFlags, ""},
		"fixed address": {"22", "shapes.c", allFlags + " -Os -fno-pie -no-pie -g", "--compress-pos=no --compress-strings=no --separate-callers=2"},
		"no successors": {"22", "shapes.c", mapFlags, "--dump-line=no --cache-sim=yes"},
		"all apart":     {"19", "shapes.c", allFlags + " -fbasic-block-sections=all", ""},
		"exceptions":    {"22", "pads.cpp", allFlags + " -static-libstdc++ -static-libgcc", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkAgainstTrace(t, build(t, c.version, c.source, c.flags), strings.Fields(c.options)...)
		})
	}
}
