package wasi

import (
	"bufio"
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type guest struct {
	System
	t      *testing.T
	memory memory
	output bytes.Buffer
}

func newGuest(t *testing.T, input string) *guest {
	g := &guest{t: t, memory: make(memory, 512)}
	g.System = System{Args: []string{"x"}, Stdin: bufio.NewReader(iotest.OneByteReader(strings.NewReader(input))), Stdout: &g.output, Stderr: &g.output}
	return g
}

func (g *guest) call(name string, args ...int64) errno {
	code, err := g.Call(name, g.memory, args)
	require.NoError(g.t, err)
	return errno(code)
}

func (g *guest) store(addr int, words ...uint32) {
	for i, word := range words {
		le.PutUint32(g.memory[addr+4*i:], word)
	}
}

func TestRead(t *testing.T) {
	for interactive, want := range map[bool][]string{false: {"ab\ncd", "ef\ng", ""}, true: {"ab\n", "cdef\n", "g", ""}} {
		g := newGuest(t, "ab\ncdef\ng")
		g.Interactive = interactive
		g.store(0, 100, 3, 0, 0, 103, 2)
		for _, text := range want {
			require.Zero(t, g.call("fd_read", stdin, 0, 3, 50))
			assert.Equal(t, text, string(g.memory[100:][:le.Uint32(g.memory[50:])]))
		}
	}
}

func TestRefusals(t *testing.T) {
	g := newGuest(t, "")
	g.store(0, 100, 3, 510, 3)
	assert.Equal(t, errFault, g.call("fd_write", stdout, 0, 2, 50))
	assert.Equal(t, errFault, g.call("fd_write", stdout, 0, 1, 509))
	assert.Equal(t, errFault, g.call("random_get", -1, 2))
	assert.Equal(t, errBadDescriptor, g.call("fd_write", stdin, 0, 1, 50))
	assert.Equal(t, errBadDescriptor, g.call("fd_prestat_get", 3, 0))
	assert.Equal(t, errIllegalSeek, g.call("fd_seek", stdin, 0, 0, 0))
	assert.Zero(t, g.call("fd_close", stdout))
	assert.Equal(t, errBadDescriptor, g.call("fd_write", stdout, 0, 1, 50))
	assert.Empty(t, g.output.String())
}

func TestPollWakesAtTheFirstEvent(t *testing.T) {
	g := newGuest(t, "")
	g.store(0, 11, 0, onClock, 0, 1, 0, 9000, 0, 0, 0, absoluteTime)
	g.store(subscriptionSize, 22, 0, onClock, 0, 1, 0, 5000)
	for _, want := range []struct{ userData, elapsed uint64 }{{22, 5000}, {11, 9000}, {11, 9000}} {
		require.Zero(t, g.call("poll_oneoff", 0, 200, 2, 300))
		assert.EqualValues(t, 1, le.Uint32(g.memory[300:]))
		assert.Equal(t, want.userData, le.Uint64(g.memory[200:]))
		assert.Equal(t, want.elapsed, g.elapsed)
	}
	g.store(subscriptionSize+24, math.MaxUint32, math.MaxUint32)
	require.Zero(t, g.call("poll_oneoff", subscriptionSize, 200, 1, 300))
	require.Zero(t, g.call("clock_time_get", realTime, 0, 400))
	assert.EqualValues(t, int64(math.MaxInt64), le.Uint64(g.memory[400:]), "the clock must not wrap")
}

func TestWildCallsFailWithoutEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wild := func() int64 {
		edges := []int64{-1, -8, math.MinInt32, math.MaxInt32, math.MinInt64, 1 << 29, 1 << 32}
		return []int64{random.Int64N(4), random.Int64N(4), random.Int64N(520), 512 - random.Int64N(70), edges[random.IntN(len(edges))]}[random.IntN(5)]
	}
	answers := map[errno]int{}
	for _, name := range append(Names(), UnstableNames()...) {
		for range 1000 {
			g := newGuest(t, "some input")
			require.NoError(t, g.Mount("/", sampleFiles))
			g.Claim = func(bytes int64) error { return map[bool]error{true: errFileTooBig}[bytes > 1<<20] }
			for addr := 0; addr < 64; addr += 4 {
				g.store(addr, uint32(wild()))
			}
			args := make([]int64, len(findCall(name).params))
			for i := range args {
				args[i] = wild()
			}
			before := bytes.Clone(g.memory)
			code, err := g.Call(name, g.memory, args)
			if answers[errno(code)]++; name == procExit {
				require.Equal(t, Exit(args[0]), err)
			} else if err != nil || code != 0 && (!bytes.Equal(before, g.memory) || g.output.Len() > 0 || g.elapsed > 0) {
				t.Fatalf("%s%v gave %d and %v, or had an effect", name, args, code, err)
			}
		}
	}
	assert.Greater(t, answers[0], 1000)
	assert.Greater(t, answers[errFault], 1000)
}
