package native

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans keeps a process among our descendants when its parent ends, even in a session of its own.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// reapOrphans clears away those that have ended. No command of ours may be running.
func reapOrphans() {
	for {
		if pid, _ := unix.Wait4(-1, nil, unix.WNOHANG, nil); pid <= 0 {
			return
		}
	}
}

// endDescendants asks them to end, so that make removes a file that is half written, and then kills the rest.
func endDescendants() {
	const grace, limit = 150 * time.Millisecond, 2 * time.Second // another user's process cannot be killed
	start := time.Now()
	for _, pid := range descendants() {
		_ = unix.Kill(pid, unix.SIGTERM) // it may have just ended
	}
	for left := descendants(); len(left) > 0 && time.Since(start) < limit; left = descendants() {
		for i := 0; i < len(left) && time.Since(start) > grace; i++ {
			_ = unix.Kill(left[i], unix.SIGKILL)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// descendants returns those that have not ended.
func descendants() []int {
	children := map[int][]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // "PID (NAME) STATE PARENT ...", unless it is gone
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 && fields[0] != "Z" {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// lock keeps two rounds from mixing their builds in one folder.
func lock(folder string) (unlock func(), err error) {
	file, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		file.Close()
		return nil, fmt.Errorf("%s: another round is running in this folder", folder)
	}
	return func() { file.Close() }, nil
}

// flushFiles writes out those of a folder's file system now, so that the kernel does not while a run is timed.
func flushFiles(folder string) error {
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
