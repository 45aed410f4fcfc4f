package record

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tracesched/tracesched/internal/clock/standin"
)

// A listener takes each process's stream, and keeps the best so far.
type listener struct {
	folder, exe string
	standIns    standin.Files
	control     *os.File
	accepting   sync.WaitGroup
	reading     sync.WaitGroup

	mutex        sync.Mutex
	open         map[*os.File]bool
	kept         *process
	seen         []string
	starts       map[string]int    // by pid: the programs that it has run, less those that it became by an exec
	execs        map[string]string // by pid: the last of those
	outcome      Outcome
	instructions int64 // of all processes
	err          error
}

func listen(folder string, r Request) (l *listener, err error) {
	l = &listener{folder: folder, exe: r.Exe, standIns: r.StandIns, open: map[*os.File]bool{}, starts: map[string]int{}, execs: map[string]string{}}
	path := filepath.Join(folder, "control")
	if err := makePipe(path); err != nil {
		return nil, err
	}
	// As a writer too, it sees no end between one process and the next.
	if l.control, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		return nil, err
	}
	l.accepting.Go(func() {
		for names := bufio.NewScanner(l.control); names.Scan() && names.Text() != ""; {
			name := names.Text()
			l.reading.Go(func() { l.read(name) })
		}
	})
	return l, nil
}

func (l *listener) read(name string) {
	pipe, err := os.Open(filepath.Join(l.folder, name))
	if err != nil {
		return
	}
	defer pipe.Close()
	widenPipe(pipe)
	l.mutex.Lock()
	l.open[pipe] = true
	l.mutex.Unlock()
	p, err := readProcess(pipe, l.folder, l.standIns)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	delete(l.open, pipe)
	l.err, l.instructions = cmp.Or(l.err, err), l.instructions+p.instructions
	l.outcome.Processes++
	if l.starts[name]++; p.next != "" {
		l.starts[name], l.execs[name] = l.starts[name]-1, p.next
	}
	if cause := p.undecoded(); cause != "" {
		l.outcome.Warnings = append(l.outcome.Warnings, cause)
	}
	if p.instructions > 0 && p.isNamed(l.exe) && (l.kept == nil || p.instructions > l.kept.instructions) {
		l.kept, p = p, l.kept
	} else {
		l.seen = append(l.seen, p.names()...)
	}
	if p != nil {
		p.release()
	}
}

// finish waits for the streams that are still open, once the command has ended.
func (l *listener) finish(ctx context.Context) (*process, *Outcome, error) {
	fmt.Fprintln(l.control) // an empty name ends the accepting
	l.accepting.Wait()
	l.control.Close()
	done := make(chan struct{})
	go func() {
		l.reading.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(stragglerWait):
	}
	l.mutex.Lock()
	for pipe := range l.open {
		pipe.Close()
	}
	l.mutex.Unlock()
	select {
	case <-done:
	case <-time.After(time.Second): // a process that died before it opened its pipe is never heard of
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.kept == nil {
		return nil, nil, cmp.Or(l.err, noProcess(l.exe, l.seen))
	}
	for _, pid := range slices.Sorted(maps.Keys(l.execs)) {
		if l.starts[pid] == 0 {
			l.err = cmp.Or(l.err, cannotStart(l.execs[pid]))
		}
	}
	outcome := l.outcome
	outcome.Share = float64(l.kept.instructions) / float64(l.instructions)
	return l.kept, &outcome, l.err
}
