package foreign

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// PerfMagic starts a perf.data file.
const PerfMagic = "PERFILE2"

var allBranches = regexp.MustCompile(`branch_sample_type: [\w|]*\bANY\b`)

// ReadPerfData has perf turn its file into text.
func ReadPerfData(ctx context.Context, path string) (*Profile, error) {
	if err := checkWhole(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var events, ids strings.Builder
	if err := cmp.Or(runPerf(ctx, path, &events, "evlist", "-v"), runPerf(ctx, path, &ids, "buildid-list")); err != nil {
		return nil, err
	}
	fields := "pid,event,ip"
	if strings.Contains(events.String(), "BRANCH_STACK") {
		if fields += ",brstack"; !allBranches.MatchString(events.String()) {
			return nil, fmt.Errorf("%s: its stacks have only some kinds of branch: record them with -b", path)
		}
	}
	text, printed := io.Pipe()
	defer text.Close()
	go func() {
		printed.CloseWithError(runPerf(ctx, path, printed, "script", "-G", "-F", fields, "--show-mmap-events", "--show-task-events"))
	}()
	p, err := ReadPerfScript(path, text)
	for line := range strings.Lines(ids.String()) {
		id, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if _, isMapped := p.Files[strings.TrimSpace(file)]; isMapped && id != "" {
			p.Files[strings.TrimSpace(file)] = id
		}
	}
	return p, err
}

func runPerf(ctx context.Context, path string, stdout io.Writer, args ...string) error {
	absolute, _ := filepath.Abs(path) // so that it cannot pass for an option
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "perf", append(args, "--force", "--input", absolute)...) // its owner is often root
	command.Stdout, command.Stderr = stdout, &stderr
	if err := command.Run(); err != nil {
		cause, _, _ := strings.Cut(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()), "\n")
		return fmt.Errorf("%s: perf %s failed: %s", path, args[0], cause)
	}
	return nil
}

// checkWhole refuses a file that ends before its samples do, of which perf reads a part without a word.
func checkWhole(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var header struct {
		Magic, Size, AttrSize uint64
		Attrs, Data           struct{ Offset, Size uint64 }
	}
	const pipedHeader = 16 // which says nothing of the rest
	readErr := binary.Read(file, binary.LittleEndian, &header)
	size, err := file.Seek(0, io.SeekEnd)
	if readErr != nil || header.Size != pipedHeader && (header.Data.Size == 0 || header.Data.Offset+header.Data.Size > uint64(size)) {
		return errCut
	}
	return err
}
