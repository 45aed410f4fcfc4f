package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"runtime/debug"

	"github.com/tracesched/tracesched/internal/study"
)

const (
	manifestEnding = ".manifest.json"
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
	SHA256 *string `json:"sha256"` // null for a pipe, which cannot be read again
}

func writeManifest(w io.Writer, args []string, inputs []study.File, output string) error {
	m := manifest{Command: append([]string{"experiment"}, args...), Output: hashed(study.File{Name: output})}
	m.Version, m.Build = thisBuild()
	for _, file := range distinct(inputs) {
		if file.Exists() {
			m.Inputs = append(m.Inputs, hashed(file))
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(m)
}

func hashed(file study.File) hashedFile {
	h := hashedFile{Path: file.Name}
	if !file.IsRegular() {
		return h
	}
	if r, err := file.Open(); err == nil {
		defer r.Close()
		sum := sha256.New()
		if _, err := io.Copy(sum, r); err == nil {
			h.SHA256 = new(hex.EncodeToString(sum.Sum(nil)))
		}
	}
	return h
}

// thisBuild hashes the executable, since go run and a replaced module leave no version.
func thisBuild() (version string, b build) {
	if path, err := os.Executable(); err == nil {
		if h := hashed(study.File{Name: path}); h.SHA256 != nil {
			b.Executable = *h.SHA256
		}
	}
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
