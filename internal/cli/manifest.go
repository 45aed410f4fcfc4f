package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/source"
)

const (
	manifestEnding = overwrite.ManifestEnding
	modulePath     = "github.com/tracesched/tracesched"
)

// A manifest says where a report came from. It has no clock in it, so the same work gives the same bytes.
type manifest struct {
	Version string       `json:"version"`
	Build   build        `json:"build"`
	Command []string     `json:"command"`
	Inputs  []hashedFile `json:"inputs"`
	Output  hashedFile   `json:"output"`
}

// A build describes the running program, which may be a user's own.
type build struct {
	Module     string `json:"module"`
	Go         string `json:"go"`
	Revision   string `json:"revision,omitempty"`
	Modified   bool   `json:"modified,omitempty"`
	Executable string `json:"sha256,omitempty"`
}

type hashedFile struct {
	Path   string  `json:"path"`
	SHA256 *string `json:"sha256"` // null for a pipe that was not read to its end
}

// writeManifest gives each input's hash as it was read.
func writeManifest(w io.Writer, args []string, inputs []source.File, path string, report []byte) error {
	m := manifest{Command: append([]string{"experiment"}, withHashedVariables(args)...), Output: hashedFile{path, new(fmt.Sprintf("%x", sha256.Sum256(report)))}}
	m.Version, m.Build = thisBuild()
	for _, file := range source.Distinct(inputs) {
		if sum, known := file.Sum(); !known {
			m.Inputs = append(m.Inputs, hashedFile{Path: file.Name})
		} else if sum != "" {
			m.Inputs = append(m.Inputs, hashedFile{file.Name, &sum})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(m)
}

// readManifest returns the zero manifest if the file is none.
func readManifest(path string) (m manifest) {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &m) != nil || len(m.Command) == 0 || m.Command[0] != "experiment" {
		return manifest{}
	}
	return m
}

// describes reports whether the file is the very report that was written.
func (m manifest) describes(file source.File) bool {
	data, err := file.Bytes()
	return err == nil && m.Output.SHA256 != nil && *m.Output.SHA256 == fmt.Sprintf("%x", sha256.Sum256(data))
}

// isMergeOfOnly reports whether report ran on these files, or on some of them.
func (m manifest) isMergeOfOnly(files []source.File) bool {
	return len(m.Command) > 1 && m.Command[1] == "report" && !slices.ContainsFunc(m.Inputs, func(input hashedFile) bool {
		return !slices.ContainsFunc(files, func(f source.File) bool { return overwrite.Resolved(f.Name) == overwrite.Resolved(input.Path) })
	})
}

// thisBuild hashes the executable, since go run and a replaced module leave no version.
func thisBuild() (version string, b build) {
	b.Executable = source.ExecutableSum()
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown", b
	}
	b.Module, b.Go = info.Main.Path, info.GoVersion
	for _, module := range append(info.Deps, &info.Main) {
		if module.Path == modulePath {
			version = module.Version
		}
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.Revision = setting.Value
		case "vcs.modified":
			b.Modified = setting.Value == "true"
		}
	}
	return version, b
}
