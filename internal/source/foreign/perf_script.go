package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// RecordMark starts the name of each event that is no sample. Samples mean nothing without some.
const RecordMark = "PERF_RECORD_"

const scriptAdvice = "perf script -G -F pid,event,ip,brstack --show-mmap-events --show-task-events"

var (
	mapLine   = regexp.MustCompile(`PERF_RECORD_MMAP2? (-?\d+)/-?\d+: \[(\w+)\((\w+)\) @ (\w+)(?: <(\w+)>)?[^\]]*\]: (\S+) (.*)$`)
	timeEvent = regexp.MustCompile(`^(\w+/)?((cpu-|ref-)?cycles|(cpu|task)-clock|instructions)\b|^ibs_op`)
	forkLine  = regexp.MustCompile(`PERF_RECORD_FORK\((\d+):\d+\):\((\d+):`)
	execLine  = regexp.MustCompile(`PERF_RECORD_COMM exec: .*:(\d+)/\d+$`)
)

// The kernel's addresses have the top bit set.
const kernelStart = 1 << 63

type mapping struct {
	start, size, offset uint64
	path                string
}

// A script is what perf has said so far.
type script struct {
	*Profile
	mappings          map[string][]mapping // by process; a later one covers an earlier
	lastMapped        string
	otherEvent        string // with plain samples that are not of time
	located, unmapped int
}

// ReadPerfScript reads the text of perf script. A sample is "PID IP", and then any branches as "FROM/TO/FLAGS...", the newest first.
func ReadPerfScript(name string, r io.Reader) (*Profile, error) {
	s := &script{Profile: newProfile(name), mappings: map[string][]mapping{}}
	s.Files = map[string]string{}
	err := s.readLines(r, func(line string, isEnded bool) error {
		if strings.Contains(line, RecordMark) {
			return s.readEvent(line)
		}
		before := s.unmapped
		err := s.readSample(line)
		if !isEnded && s.unmapped > before {
			return errors.New("an address is not mapped")
		}
		return err
	})
	const fewEnough = 10 // a process may have ended just as perf began
	if err == nil && s.unmapped*fewEnough > s.located {
		err = fmt.Errorf("%s: %d of its addresses are in no mapping: want the output of %s", name, s.unmapped, scriptAdvice)
	}
	if len(s.Runs) > 0 {
		clear(s.Samples)
	} else if err == nil && s.otherEvent != "" {
		err = fmt.Errorf("%s: samples of %.60s do not tell how often code ran: record only cycles, instructions or cpu-clock", name, s.otherEvent)
	}
	return s.Profile, err
}

func (s *script) readEvent(line string) error {
	if m := forkLine.FindStringSubmatch(line); m != nil {
		s.mappings[m[1]] = slices.Clip(s.mappings[m[2]])
	} else if m := execLine.FindStringSubmatch(line); m != nil {
		s.mappings[m[1]] = nil
	} else if m := mapLine.FindStringSubmatch(line); m != nil {
		start, startErr := strconv.ParseUint(m[2], 0, 64)
		size, sizeErr := strconv.ParseUint(m[3], 0, 64)
		offset, offsetErr := strconv.ParseUint(m[4], 0, 64)
		if path := strings.TrimSuffix(m[7], " (deleted)"); strings.Contains(m[6], "x") && start < kernelStart {
			s.mappings[m[1]], s.lastMapped = append(s.mappings[m[1]], mapping{start, size, offset, path}), m[1]
			s.Files[path] = cmp.Or(m[5], s.Files[path])
		}
		return cmp.Or(startErr, sizeErr, offsetErr)
	} else if strings.Contains(line, RecordMark+"MMAP") {
		return fmt.Errorf("cannot read the mapping %.80q", line)
	}
	return nil
}

func (s *script) readSample(line string) error {
	fields, event := strings.Fields(line), ""
	if i := slices.IndexFunc(fields, func(field string) bool { return strings.HasSuffix(field, ":") }); i >= 0 {
		event = strings.TrimSuffix(fields[i], ":")
		fields = slices.Delete(fields, i, i+1)
	}
	if len(fields) == 0 || fields[0][0] == '#' {
		return nil
	}
	misread := func() error { return fmt.Errorf("want the output of %s, not %.60q", scriptAdvice, line) }
	head := slices.IndexFunc(append(fields, "0x"), func(field string) bool { return strings.HasPrefix(field, "0x") })
	if head == 0 || head > 2 || line[0] == '\t' { // a tab starts a caller's address
		return misread()
	}
	process := s.lastMapped
	if head == 2 {
		process, _, _ = strings.Cut(fields[0], "/")
	} else if len(s.mappings) > 1 {
		return fmt.Errorf("there are several processes, and the sample has no pid: want the output of %s", scriptAdvice)
	}
	at, ok := s.locate(process, fields[head-1])
	if _, err := strconv.Atoi(process); err != nil || !ok {
		return misread()
	}
	if event != "" && head == len(fields) && !timeEvent.MatchString(event) {
		s.otherEvent = event
	}
	s.Samples[at]++
	var newer *Edge
	for _, entry := range fields[head:] {
		parts := strings.Split(entry, "/")
		if len(parts) < 3 {
			return misread()
		}
		from, fromOK := s.locate(process, parts[0])
		to, toOK := s.locate(process, parts[1])
		if !fromOK || !toOK {
			return misread()
		} else if strings.Contains(parts[2], "N") { // it was not taken, so the run goes on through it
			continue
		} else if newer != nil {
			s.Runs[Run{to, newer.From, newer.To}]++
		}
		newer = &Edge{from, to}
	}
	return nil
}

func (s *script) locate(process, hex string) (at Place, ok bool) {
	address, err := strconv.ParseUint(strings.TrimPrefix(hex, "0x"), 16, 64)
	if err != nil || address >= kernelStart || address == 0 {
		return at, err == nil
	}
	for _, m := range slices.Backward(s.mappings[process]) {
		if address-m.start < m.size {
			s.located++
			return Place{m.path, address - m.start + m.offset}, true
		}
	}
	s.unmapped++
	return at, true
}
