package record_test

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asCommand returns a shell's script, in which "$0" is the experiment command.
func asCommand(script string) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command("sh", "-c", script, self)
	command.Env = append(os.Environ(), actAsCommand+"=1")
	return command
}

func TestTheStackIsAsLargeAsItsLimit(t *testing.T) {
	enter(t)
	compile(t, "gcc", "crashed_run.c", "prog")
	printed, err := asCommand(`ulimit -s 65536 && "$0" record -o run.rec -- ./prog`).Output()
	require.NoError(t, err)
	assert.Equal(t, "1260000\n", string(printed))
}

func TestAnInterruptReachesTheProgramOnce(t *testing.T) {
	for whom, sign := range map[string]int{"the group": -1, "the recorder alone": 1} {
		t.Run(whom, func(t *testing.T) {
			enter(t)
			compile(t, "gcc", "server.c", "prog")
			succeed(t, "record -o run.rec -- true")
			command := asCommand(`exec "$0" record -o run.rec -- ./prog`)
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdout, err := command.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, command.Start())
			var child, interrupts int
			_, err = fmt.Fscan(stdout, &child)
			require.NoError(t, err)
			require.NoError(t, syscall.Kill(sign*command.Process.Pid, syscall.SIGINT))
			_, err = fmt.Fscan(stdout, &interrupts)
			require.NoError(t, err)
			assert.Equal(t, 1, interrupts)
			assert.EqualError(t, command.Wait(), "exit status 3")
			assert.Equal(t, "prog", header(t, "run.rec").Objects[0].Name)
			assert.Eventually(t, func() bool {
				line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child))
				return len(line) == 0
			}, 5*time.Second, 10*time.Millisecond, "the child is left running")
		})
	}
}
