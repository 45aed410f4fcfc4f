package bench_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/bench"
)

var update = flag.Bool("update", false, "rewrite inputs/*.ref.out from the oracles")

// oracles gives each program's output for an input, computed in Go and, where
// there is a choice, by another algorithm than the program's.
var oracles = map[string]func(input string) string{
	"bignum":    bignumOracle,
	"btree":     btreeOracle,
	"compress":  compressOracle,
	"dijkstra":  dijkstraOracle,
	"factor":    factorOracle,
	"game":      gameOracle,
	"hashtable": hashtableOracle,
	"json":      jsonOracle,
	"lexer":     lexerOracle,
	"matrix":    matrixOracle,
	"mergesort": mergesortOracle,
	"queens":    queensOracle,
	"quicksort": quicksortOracle,
	"sieve":     sieveOracle,
	"stackvm":   stackvmOracle,
	"sudoku":    sudokuOracle,
}

func TestExpectedOutputsMatchOracles(t *testing.T) {
	for name, oracle := range oracles {
		t.Run(name, func(t *testing.T) {
			want := oracle(inputFile(t, name+".ref.in"))
			if *update {
				require.NoError(t, os.WriteFile("inputs/"+name+".ref.out", []byte(want), 0o644))
				return
			}
			assert.Equal(t, want, inputFile(t, name+".ref.out"))
		})
	}
}

func TestEachProgramHasOracleAndInputs(t *testing.T) {
	if *update {
		t.Skip("the embedded outputs are being rewritten")
	}
	files, err := fs.Glob(bench.Files, "*.ir")
	require.NoError(t, err)
	var names []string
	for _, file := range files {
		name := strings.TrimSuffix(file, ".ir")
		names = append(names, name)
		assert.NotEqual(t, inputFile(t, name+".train.in"), inputFile(t, name+".ref.in"), name)
		assert.NotEmpty(t, inputFile(t, name+".ref.out"), name)
	}
	assert.ElementsMatch(t, names, slices.Collect(maps.Keys(oracles)))
}

func inputFile(t testing.TB, name string) string {
	t.Helper()
	content, err := bench.Files.ReadFile("inputs/" + name)
	require.NoError(t, err)
	return string(content)
}

// task is what the programs have in common: an input of integers that starts
// with a seed, the generator it seeds, and an output of captioned numbers.
type task struct {
	fields []string
	seed   uint64
	strings.Builder
}

func newTask(input string) *task {
	t := &task{fields: strings.Fields(input)}
	t.seed = uint64(t.read())
	return t
}

// read gives the next integer of the input, or 0 at its end.
func (t *task) read() int64 {
	if len(t.fields) == 0 {
		return 0
	}
	n, err := strconv.ParseInt(t.fields[0], 10, 64)
	if err != nil {
		panic(err)
	}
	t.fields = t.fields[1:]
	return n
}

func (t *task) random(bound int64) int64 {
	t.seed = t.seed*6364136223846793005 + 1442695040888963407
	return int64(t.seed>>33) % bound
}

func (t *task) show(caption string, value int64) {
	fmt.Fprintln(t, caption, value)
}

func (t *task) showCount(caption string, count int) {
	t.show(caption, int64(count))
}

// checksum is the programs' hash of a sequence, which depends on its order.
func checksum(values []int64) int64 {
	var sum int64
	for _, v := range values {
		sum = sum*31 + v
	}
	return sum
}
