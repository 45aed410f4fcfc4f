package llvm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const toolName = "llvm-readobj"

// readMap tries tools until one can decode the map: each knows only the versions up to its own.
func readMap(ctx context.Context, path, readobj string) ([]mappedFunction, error) {
	tools := []string{readobj}
	if readobj == "" {
		tools = toolsOnPath()
	}
	if len(tools) == 0 {
		return nil, errors.New("reading a binary needs " + toolName + ", which is not on PATH: install LLVM 19 or later, or give -readobj=PATH")
	}
	path, err := filepath.Abs(path) // so that it cannot pass for an option
	if err != nil {
		return nil, err
	}
	var failures strings.Builder
	for _, tool := range tools {
		funcs, err := runTool(ctx, tool, path)
		if err == nil || ctx.Err() != nil {
			return funcs, ctx.Err()
		}
		fmt.Fprintf(&failures, "\n  %s: %v", tool, err)
	}
	return nil, fmt.Errorf("cannot decode the map: that needs an %s as new as the clang that built it, and at least 19 (-readobj=PATH names one)%s", toolName, &failures)
}

// toolsOnPath lists the versioned tools from the newest down, and then the plain one.
func toolsOnPath() (tools []string) {
	var versions []int
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(folder) // PATH may name folders that do not exist
		for _, entry := range entries {
			if suffix, ok := strings.CutPrefix(entry.Name(), toolName+"-"); ok {
				if version, err := strconv.Atoi(strings.TrimSuffix(suffix, ".exe")); err == nil {
					versions = append(versions, version)
				}
			}
		}
	}
	slices.Sort(versions)
	for _, version := range slices.Backward(slices.Compact(versions)) {
		tools = append(tools, fmt.Sprintf("%s-%d", toolName, version))
	}
	return slices.DeleteFunc(append(tools, toolName), func(tool string) bool {
		_, err := exec.LookPath(tool)
		return err != nil
	})
}

func runTool(ctx context.Context, tool, path string) ([]mappedFunction, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, tool, "--bb-addr-map", "--elf-output-style=JSON", path)
	command.Stderr = &stderr
	output, err := command.Output()
	// A section that cannot be decoded draws only a warning.
	if _, cause, found := strings.Cut(stderr.String(), "unable to dump "); found || err != nil {
		line, _, _ := strings.Cut(cmp.Or(cause, stderr.String(), fmt.Sprint(err)), "\n")
		return nil, errors.New(line)
	}
	var files []struct {
		BBAddrMap []struct{ Function mappedFunction }
	}
	if json.Unmarshal(output, &files) != nil || len(files) != 1 || len(files[0].BBAddrMap) == 0 || files[0].BBAddrMap[0].Function.Ranges == nil {
		return nil, errors.New("it printed no map in the form that LLVM has had since version 19")
	}
	funcs := make([]mappedFunction, len(files[0].BBAddrMap))
	for i, entry := range files[0].BBAddrMap {
		funcs[i] = entry.Function
	}
	return funcs, nil
}

// A mappedFunction is a function as the tool prints it.
type mappedFunction struct {
	At     uint64
	Ranges []struct {
		Base   uint64 `json:"Base Address"`
		Blocks []struct {
			ID, Offset, Size                           uint32
			IsEHPad, CanFallThrough, HasIndirectBranch bool
		} `json:"BB Entries"`
	} `json:"BB Ranges"`
	PGO struct {
		FuncEntryCount *uint64
		Blocks         []struct {
			Frequency  *uint64
			Successors []struct{ ID, Probability uint32 }
		} `json:"PGO BB entries"`
	} `json:"PGO analyses"`
}

func (m *mappedFunction) function() (*function, error) {
	f := &function{}
	byID := map[uint32]int{}
	for _, r := range m.Ranges {
		for i, b := range r.Blocks {
			if _, repeated := byID[b.ID]; repeated {
				return nil, fmt.Errorf("two blocks have the id %d", b.ID)
			}
			byID[b.ID] = len(f.blocks)
			start := r.Base + uint64(b.Offset)
			f.blocks = append(f.blocks, block{
				span: span{start, start + uint64(b.Size)}, id: int(b.ID), last: i == len(r.Blocks)-1,
				pad: b.IsEHPad, indirect: b.HasIndirectBranch, mayFall: b.CanFallThrough,
			})
		}
	}
	if len(f.blocks) == 0 {
		return nil, errors.New("it has no blocks")
	}
	if len(m.PGO.Blocks) == 0 {
		return f, nil
	}
	if len(m.PGO.Blocks) != len(f.blocks) {
		return nil, fmt.Errorf("it has %d blocks, but PGO data for %d", len(f.blocks), len(m.PGO.Blocks))
	}
	f.hasSuccessors = m.PGO.Blocks[0].Successors != nil
	if f.hasEstimates = f.hasSuccessors && m.PGO.Blocks[0].Frequency != nil && m.PGO.FuncEntryCount != nil; f.hasEstimates {
		f.entryCount = *m.PGO.FuncEntryCount
	}
	for i, data := range m.PGO.Blocks {
		from := &f.blocks[i]
		if data.Frequency != nil {
			from.frequency = *data.Frequency
		}
		for _, s := range data.Successors {
			to, ok := byID[s.ID]
			if !ok {
				return nil, fmt.Errorf("block %d leads to block %d, which does not exist", from.id, s.ID)
			}
			if known := slices.IndexFunc(from.successors, func(s successor) bool { return s.block == to }); known >= 0 {
				from.successors[known].probability += uint64(s.Probability)
			} else {
				from.successors = append(from.successors, successor{to, uint64(s.Probability)})
			}
		}
	}
	return f, nil
}
