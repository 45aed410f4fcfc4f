package tiger_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sharedFiles lists test programs that may not be copied into the project.
func sharedFiles(t *testing.T, pattern string) []string {
	root := os.Getenv("TRACESCHED_SHARED")
	if root == "" {
		t.Skip("TRACESCHED_SHARED does not name the folder that holds tiger/")
	}
	files, err := filepath.Glob(filepath.Join(root, "tiger", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestAppelsVerdicts(t *testing.T) {
	verdicts, tried := sharedFiles(t, "appel/verdicts.tsv")[0], 0
	for line := range strings.Lines(read(t, verdicts)) {
		fields := strings.Split(line, "\t")
		tried++
		t.Run(fields[0], func(t *testing.T) {
			source := read(t, filepath.Join(filepath.Dir(verdicts), fields[0]))
			switch {
			case fields[1] == "reject":
				t.Log(rejection(t, source))
			case strings.Contains(fields[2], "never terminates"):
				translated(t, source, modes[0])
			default:
				assert.Empty(t, runEveryWay(t, source, "1 5 9 ;\n2 3 10 ;\n").trap)
			}
		})
	}
	assert.Equal(t, 51, tried)
}

func TestPytiger2cOutputs(t *testing.T) {
	for _, path := range sharedFiles(t, "pytiger2c/*.tig") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stem := strings.TrimSuffix(path, ".tig")
			input, _ := os.ReadFile(stem + ".in") // most have none
			got := runEveryWay(t, read(t, path), string(input))
			assert.Empty(t, got.trap)
			assert.Equal(t, read(t, stem+".out"), got.output)
		})
	}
}

func TestPytiger2cRejections(t *testing.T) {
	for _, path := range sharedFiles(t, "pytiger2c/reject/*.tig") {
		t.Run(filepath.Base(path), func(t *testing.T) { t.Log(rejection(t, read(t, path))) })
	}
}

func TestPytiger2cRuntimeErrors(t *testing.T) {
	for _, path := range sharedFiles(t, "pytiger2c/runtime-error/*.tig") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			assert.Regexp(t, "index out of range|nil record|division by zero", runEveryWay(t, read(t, path), "").trap)
		})
	}
}
