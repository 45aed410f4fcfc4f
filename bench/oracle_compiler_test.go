package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
)

func init() { oracles["compiler"] = compilerOracle }

// compilerOracle hands the input, which is a Go program, to Go's own compiler.
// A failure is returned as the output, which then matches nothing.
func compilerOracle(input string) string {
	dir, err := os.MkdirTemp("", "oracle")
	if err != nil {
		return err.Error()
	}
	defer os.RemoveAll(dir)
	source := filepath.Join(dir, "main.go")
	if err := os.WriteFile(source, []byte(input), 0o644); err != nil {
		return err.Error()
	}
	// println writes to standard error.
	out, err := exec.Command("go", "run", source).CombinedOutput()
	if err != nil {
		return string(out) + err.Error()
	}
	return string(out)
}
