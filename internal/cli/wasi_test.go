package cli_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// appender prints the file "x" and its variables, and then doubles the file.
const appender = `MEMORY m 65536 65536
INIT m 100 "x"
PROC main()
  CHECK(EQ, CALL(NAME wasi.path_open, CONST 3, CONST 1, CONST 100, CONST 1, CONST 0, CONST 66, CONST 0, CONST 0, CONST 8), CONST 0, "no x")
  MOVE(MEM[4 IN m](CONST 0), CONST 200)
  MOVE(MEM[4 IN m](CONST 4), CONST 99)
  EXP(CALL(NAME wasi.fd_read, MEM[4 IN m](CONST 8), CONST 0, CONST 1, CONST 4))
  EXP(CALL(NAME wasi.fd_write, CONST 1, CONST 0, CONST 1, CONST 12))
  EXP(CALL(NAME wasi.fd_write, MEM[4 IN m](CONST 8), CONST 0, CONST 1, CONST 12))
  EXP(CALL(NAME wasi.environ_sizes_get, CONST 12, CONST 4))
  EXP(CALL(NAME wasi.environ_get, CONST 16, CONST 200))
  EXP(CALL(NAME wasi.fd_write, CONST 1, CONST 0, CONST 1, CONST 12))
END
`

func inFolderWith(t *testing.T, files map[string]string) {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", tree))
}

func TestFoldersAndVariables(t *testing.T) {
	inFolderWith(t, map[string]string{
		"p.ir": appender, "data/x": "given", "inputs/p.train.dir/x": "train", "inputs/p.ref.dir/x": "ref", "inputs/p.ref.out": "ref",
	})
	for range 2 { // the first run leaves nothing for the second
		assert.Equal(t, "givenB=2=3\x00A=4\x00", succeed(t, "run", "-dir=data", "-env=B=2=3", "-env=A=4", "p.ir"))
	}
	row := compare(t, "-sched=hot", "p.ir")[0]
	assert.Equal(t, []string{"the folder inputs/p.train.dir", "the folder inputs/p.ref.dir"}, []string{row["train"], row["ref"]})

	succeed(t, "-sched=hot", "-dir=data:/d", "-o=r.csv", "p.ir")
	manifest, err := os.ReadFile("r.csv.manifest.json")
	require.NoError(t, err)
	for _, name := range []string{"data", "data/x"} {
		assert.Contains(t, string(manifest), `"path": "`+name+`"`)
	}
	for want, args := range map[string][]string{
		"nowhere is not a folder": {"-dir=nowhere"}, "data is at / already": {"-dir=data", "-dir=inputs"}, "want NAME=VALUE": {"-env=A"},
		"both an input and the output": {"-dir=data", "-o=data/x"},
	} {
		status, _, messages := run(t.Context(), nil, append(args, "p.ir")...)
		assert.NotZero(t, status)
		assert.Contains(t, messages, want)
	}
}

func TestChangedFilesCountTowardTheMemoryLimit(t *testing.T) {
	inFolderWith(t, map[string]string{"p.ir": appender, "data/x": strings.Repeat("x", 1<<20)})
	status, _, messages := run(t.Context(), nil, "run", "-dir=data", "-max-memory=1M", "p.ir")
	assert.NotZero(t, status)
	assert.Contains(t, messages, "memory limit of 1M reached")
}

// timer prints the nanoseconds that 50,000 rounds of a loop take, each with two branches and a call.
const timer = `MEMORY m 65536 65536
PROC f() END
PROC main()
  EXP(CALL(NAME wasi.clock_time_get, CONST 1, CONST 0, CONST 0))
  LABEL test
  CJUMP(LT, TEMP i, CONST 50000, body, done)
  LABEL body
  CJUMP(EQ, BINOP(AND, TEMP i, CONST 3), CONST 0, rare, next)
  LABEL rare
  CJUMP(EQ, TEMP i, CONST 0, next, next)
  LABEL next
  MOVE(TEMP i, BINOP(PLUS, TEMP i, CONST 1))
  EXP(CALL(NAME f))
  JUMP(NAME test)
  LABEL done
  EXP(CALL(NAME wasi.clock_time_get, CONST 1, CONST 0, CONST 8))
  EXP(CALL(NAME printi, BINOP(MINUS, MEM[8 IN m](CONST 8), MEM[8 IN m](CONST 0))))
END
`

func TestClocksFollowTheWorkWhateverTheLayout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "timer.ir")
	require.NoError(t, os.WriteFile(path, []byte(timer), 0o666))
	const lastTest, reading = 1, 1 + 1000
	for _, flags := range []string{"-stage=blocks", "-stage=tree", "-stage=linear", "-sched=random", "-sched=hot+dup=500", "-regs=0", "-saves=windows"} {
		assert.Equal(t, strconv.Itoa(3*50000+lastTest+reading), succeed(t, "run", flags, path), flags)
	}
}
