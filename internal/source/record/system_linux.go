package record

import (
	"os"

	"golang.org/x/sys/unix"
)

func makePipe(path string) error { return unix.Mkfifo(path, 0o600) }

// widenPipe spares most of the switches between the process and its reader.
func widenPipe(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }) // a narrow one works too
	}
}

// stackLimit returns the stack that a program may have here. Valgrind would give it at most 16 MiB.
func stackLimit() uint64 {
	const least, unlimited = 1 << 20, 4 << 30
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_STACK, &limit) // it fails only for an unknown resource
	return max(least, min(limit.Cur, unlimited))
}
