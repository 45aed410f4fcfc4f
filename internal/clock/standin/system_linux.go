package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func isolate(command *exec.Cmd) {
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	attributes := command.SysProcAttr
	if attributes.Cloneflags = unix.CLONE_NEWNS; os.Geteuid() != 0 { // the user stays who they are, and only the helper may mount
		attributes.Cloneflags, attributes.AmbientCaps = unix.CLONE_NEWNS|unix.CLONE_NEWUSER, []uintptr{unix.CAP_SYS_ADMIN}
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	}
}

// Help takes the arguments after [HelperWord], and returns only if there is no command or it cannot be run.
func Help(args []string) error {
	var r request
	if err := json.Unmarshal([]byte(args[0]), &r); err != nil || r.Outer == "" || r.Outer == namespace() {
		return errors.New(HelperWord + " is the native round's own")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	for target, file := range r.Files {
		if err := unix.Mount(file, target, "", unix.MS_BIND, ""); err != nil {
			return fmt.Errorf("cannot put %s in the place of %s: %w", file, target, err)
		}
	}
	if r.Path == "" {
		return nil
	}
	runtime.LockOSThread() // capabilities are a thread's, and so is the stop
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return err
	}
	if r.Pauses {
		_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGSTOP) // a thread can always signal itself
	}
	return fmt.Errorf("%s: %w", r.Path, syscall.Exec(r.Path, args[1:], os.Environ()))
}

// AwaitPause returns once a command that has started is ready to be resumed with SIGCONT, or has ended.
func AwaitPause(command *exec.Cmd) {
	for unix.Waitid(unix.P_PID, command.Process.Pid, &unix.Siginfo{}, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
	}
}
