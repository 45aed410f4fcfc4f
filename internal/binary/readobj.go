package binary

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

// runReadobj tries tools until one can decode the map: each knows only the versions up to its own.
// If readobj is not empty, it is the only one tried.
func runReadobj(ctx context.Context, path, readobj string) ([]printedFunc, error) {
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

func runTool(ctx context.Context, tool, path string) ([]printedFunc, error) {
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
		BBAddrMap []struct{ Function printedFunc }
	}
	if json.Unmarshal(output, &files) != nil || len(files) != 1 || len(files[0].BBAddrMap) == 0 || files[0].BBAddrMap[0].Function.Ranges == nil {
		return nil, errors.New("it printed no map in the form that LLVM has had since version 19")
	}
	funcs := make([]printedFunc, len(files[0].BBAddrMap))
	for i, entry := range files[0].BBAddrMap {
		funcs[i] = entry.Function
	}
	return funcs, nil
}

// A printedFunc is a function as the tool prints it.
type printedFunc struct {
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
