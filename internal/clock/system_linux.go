package clock

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func coresOf(set *unix.CPUSet) (cores []int) {
	for core := 0; len(cores) < set.Count(); core++ {
		if set.IsSet(core) {
			cores = append(cores, core)
		}
	}
	return cores
}

func timesOnSmallCore() (isSmall bool) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) == nil {
		_, isSmall = timingCore(coresOf(&allowed), largeCores())
	}
	return isSmall
}

// onOneCore starts a process, which then stays on the [timingCore].
func onOneCore(start func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	core, _ := timingCore(coresOf(&allowed), largeCores())
	chosen.Set(core)
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return err
	}
	defer unix.SchedSetaffinity(0, &allowed)
	return start()
}

// inOwnGroup lets a command be paused and killed together with its children.
func inOwnGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return unix.Kill(-command.Process.Pid, unix.SIGKILL) }
}

// These fail only for a group that has just ended, which Wait then tells.
func pause(command *exec.Cmd)  { _ = unix.Kill(-command.Process.Pid, unix.SIGSTOP) }
func resume(command *exec.Cmd) { _ = unix.Kill(-command.Process.Pid, unix.SIGCONT) }

// isWaiting reports whether a command's group has threads that sleep, and none that could run.
func isWaiting(command *exec.Cmd) (sleeps bool) {
	threads, _ := filepath.Glob("/proc/[0-9]*/task/*/stat") // the pattern is well formed
	for _, path := range threads {
		stat, _ := os.ReadFile(path) // it may have ended
		var state string
		var parent, group int
		if fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group); group != command.Process.Pid {
			continue
		} else if state == "R" {
			return false
		}
		sleeps = sleeps || state == "S" || state == "D"
	}
	return sleeps
}
