package tracesched_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func command(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("builds a program")
	}
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, &messages
	output, err := cmd.Output()
	require.NoError(t, err, messages.String())
	return string(output)
}

func TestInstalledCommandRunsTheSuiteAnywhere(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GOBIN", dir)
	command(t, ".", "go", "install", "./cmd/experiment")
	table := command(t, dir, filepath.Join(dir, "experiment"), "-suite")
	assert.Contains(t, table, "bench/sieve.ir")
	assert.Contains(t, table, "geometric mean")
}

func TestSchedulerInAnotherModule(t *testing.T) {
	const module = "github.com/tracesched/tracesched"
	checkout, err := os.Getwd()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("sched/example")))
	// With the checkout's sums, the build needs no checksum database.
	sums, err := os.ReadFile("go.sum")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
	t.Setenv("GOWORK", "off")
	command(t, dir, "go", "mod", "init", "example.com/mine")
	command(t, dir, "go", "mod", "edit", "-require="+module+"@v0.0.0", fmt.Sprintf("-replace=%s=%s", module, checkout))
	rows := command(t, dir, "go", "run", "-mod=mod", ".", "-suite", "-sched=hottest", "-format=csv")
	assert.Regexp(t, `bench/sieve\.ir,hottest,.*,ok,`, rows)
}
