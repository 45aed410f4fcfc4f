package clock

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"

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

// onOneCore times some work. A process that it starts stays on the [timingCore].
func onOneCore(work func() error) (seconds float64, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return 0, err
	}
	core, _ := timingCore(coresOf(&allowed), largeCores())
	chosen.Set(core)
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return 0, err
	}
	defer unix.SchedSetaffinity(0, &allowed)
	start := time.Now()
	err = work()
	return time.Since(start).Seconds(), err
}

// inOwnGroup lets a command be paused and killed together with its children.
func inOwnGroup(command *exec.Cmd) *exec.Cmd {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return unix.Kill(-command.Process.Pid, unix.SIGKILL) }
	return command
}

// These fail only for a group that has just ended, which Wait then tells.
func pause(command *exec.Cmd)  { _ = unix.Kill(-command.Process.Pid, unix.SIGSTOP) }
func resume(command *exec.Cmd) { _ = unix.Kill(-command.Process.Pid, unix.SIGCONT) }
