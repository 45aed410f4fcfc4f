package record

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// A family is all processes of one recorded command. Each has an option on
// valgrind's command line that no other has, even after it has left its parent and its group.
type family struct{ option string }

func (f family) signal(s os.Signal) error {
	commands, err := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte("\x00"+f.option+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Signal(s) // it may just have ended
				_ = process.Release()
			}
		}
	}
	return err
}

// relay passes signals on until stop is called, which tells whether there were any.
//
// Ctrl-C reaches our whole process group, and the command must not get it twice. So an idle
// process of the group stands witness, and a signal is passed on only if that one is spared.
func (f family) relay(signals <-chan os.Signal) (stop func() (wasSignalled bool)) {
	if signals == nil {
		return func() bool { return false }
	}
	stopping, told := make(chan struct{}), make(chan bool)
	w := newWitness()
	go func() {
		for wasSignalled := false; ; wasSignalled = true {
			select {
			case s := <-signals:
				if w.died() {
					w = newWitness()
				} else {
					_ = f.signal(s) // without /proc, valgrind would not have run
				}
			case <-stopping:
				w.dismiss()
				told <- wasSignalled || len(signals) > 0
				return
			}
		}
	}()
	return func() bool {
		close(stopping)
		return <-told
	}
}

type witness struct {
	dismiss func()
	ended   chan error
}

func newWitness() witness {
	idle := exec.Command("/bin/sh", "-c", "read line")
	input, err := idle.StdinPipe()
	if err != nil || idle.Start() != nil {
		return witness{dismiss: func() {}}
	}
	w := witness{func() { input.Close() }, make(chan error, 1)}
	go func() { w.ended <- idle.Wait() }()
	return w
}

func (w witness) died() bool {
	select {
	case <-w.ended:
		return true
	case <-time.After(300 * time.Millisecond):
		return false
	}
}
