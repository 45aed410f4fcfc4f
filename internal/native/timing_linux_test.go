package native

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/clock"
)

func TestEachRunInTurnsHasItsOwnFolderAndCopy(t *testing.T) {
	r := &round{Options: &Options{Out: t.TempDir()}}
	r.Program = Program{Name: "p", Exe: filepath.Join(t.TempDir(), "p"), Before: "echo $INPUT >state", Ref: Input{Name: "ref", Stdin: "state"}}
	var commands []*exec.Cmd
	for place, name := range []string{"a", "b"} {
		l := &layout{name: name, binary: filepath.Join(t.TempDir(), "build")}
		require.NoError(t, os.WriteFile(l.binary, []byte("#!/bin/sh\necho "+name+" >>state; cat - state"), 0o755))
		command, err := r.contender(l, true).Prepare(t.Context(), 0, place)
		require.NoError(t, err)
		commands = append(commands, command)
	}
	for place, want := range []string{"ref\na\nref\na\n", "ref\nb\nref\nb\n"} {
		printed, _, err := clock.Run(commands[place])
		require.NoError(t, err)
		assert.Equal(t, want, printed)
	}
}
