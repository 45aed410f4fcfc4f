package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/bytesize"
)

var errOutputDiffers = errors.New("it prints something else than the other builds")

func (r *round) callgrindFile(l layout, in input) string { return r.file(l, in.name+".callgrind") }

// measure runs a build under callgrind for its jumps, and under cachegrind for its misses.
func (r *round) measure(ctx context.Context, l layout, in input) (row, error) {
	result := row{program: r.name, input: in.name, layout: l}
	listing, err := output(exec.CommandContext(ctx, r.tools.objdump, "-d", "--section=.text", r.binary(l)))
	if err != nil {
		return result, err
	}
	records, err := r.valgrind(ctx, l, in, "callgrind", "--dump-instr=yes", "--collect-jumps=yes")
	if err != nil {
		return result, err
	}
	recorded, err := readRecording(records, r.binary(l))
	if err != nil {
		return result, fmt.Errorf("%s: %w", r.callgrindFile(l, in), err)
	}
	result.jumps = readListing(listing).count(recorded)

	shape, err := cachegrindShape(r.options.icache)
	if err != nil {
		return result, err
	}
	// When valgrind chases branches, cachegrind counts some instructions that were jumped over.
	// The other caches are given so that nothing depends on the host's.
	records, err = r.valgrind(ctx, l, in, "cachegrind", "--vex-guest-chase=no", "--cache-sim=yes",
		"--I1="+shape, "--D1=32768,8,64", "--LL=8388608,16,64")
	if err != nil {
		return result, err
	}
	if result.instructions, err = total(records, "Ir"); err != nil {
		return result, err
	}
	result.misses, err = total(records, "I1mr")
	return result, err
}

// valgrind checks what the program prints, and returns what the tool recorded.
func (r *round) valgrind(ctx context.Context, l layout, in input, tool string, flags ...string) (string, error) {
	file := r.file(l, in.name+"."+tool)
	command := slices.Concat([]string{"valgrind", "-q", "--tool=" + tool, "--" + tool + "-out-file=" + strings.ReplaceAll(file, "%", "%%")},
		flags, []string{r.binary(l)})
	err := r.step(file, slices.Concat(command, in.args), []string{r.binary(l), in.stdin}, func() error {
		printed, err := in.execute(ctx, nil, command...)
		if err == nil && printed != r.printed[in.name] {
			return errOutputDiffers
		}
		return err
	})
	if err != nil {
		return "", err
	}
	records, err := os.ReadFile(file)
	return string(records), err
}

var cacheShape = regexp.MustCompile(`^([^:]+):([0-9]+):([0-9]+)$`)

func cachegrindShape(icache string) (string, error) {
	if m := cacheShape.FindStringSubmatch(icache); m != nil {
		if size, err := bytesize.Parse(m[1]); err == nil {
			return fmt.Sprintf("%d,%s,%s", size, m[2], m[3]), nil
		}
	}
	return "", fmt.Errorf("-icache is %q; want one SIZE:WAYS:LINE, such as 32K:8:64", icache)
}

var totals = regexp.MustCompile(`(?ms)^events: ([^\n]*)$.*^summary: ([^\n]*)$`)

// total is the whole process's count of one of cachegrind's events.
func total(records, event string) (uint64, error) {
	if m := totals.FindStringSubmatch(records); m != nil {
		counts := strings.Fields(m[2])
		if i := slices.Index(strings.Fields(m[1]), event); i >= 0 && i < len(counts) {
			return strconv.ParseUint(counts[i], 10, 64)
		}
	}
	return 0, fmt.Errorf("cachegrind gave no total of %s", event)
}
