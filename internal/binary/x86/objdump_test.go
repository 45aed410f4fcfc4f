package x86_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/x86"
)

var (
	listed   = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$`)
	relative = regexp.MustCompile(`\(%[er]ip\).*# (?:0x)?([0-9a-f]+)`)
	transfer = regexp.MustCompile(`^(?:(?:bnd|notrack|repz|data16|addr32|rex\.?\w*|[cd]s) +)*(call|jmp|ret|j\w+|loop\w*)(?:,p[nt])?\b *(\*?)(?:0x)?([0-9a-f]*)`)
	refused  = regexp.MustCompile(`xbegin|xabort`)
)

// libraries returns the C and maths libraries, which have vector code of every kind, up to AVX-512.
func libraries(t *testing.T) []string {
	files, _ := filepath.Glob("/usr/lib/x86_64-linux-gnu/lib[cm].so.6")
	if _, err := exec.LookPath("objdump"); err != nil || files == nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "objdump or the libraries are missing")
		t.Skip("needs objdump and Debian's libraries")
	}
	return files
}

// A line is an instruction as objdump lists it.
type line struct {
	address int64
	code    []byte
	text    string
}

func listing(t *testing.T, file string) (lines []line) {
	output, err := exec.Command("objdump", "-d", "-j", ".text", "--insn-width=15", file).Output()
	require.NoError(t, err)
	for _, fields := range listed.FindAllStringSubmatch(string(output), -1) {
		address, _ := strconv.ParseInt(fields[1], 16, 64)
		code := bytesOf(fields[2])
		if code[0] == 0x9b && len(code) > 1 { // objdump joins a wait to what follows
			code, address = code[1:], address+1
		}
		lines = append(lines, line{address, code, fields[3]})
	}
	require.Greater(t, len(lines), 10_000)
	return lines
}

// DECODE names more files.
func TestDecodingEqualsObjdump(t *testing.T) {
	for _, file := range append(libraries(t), strings.Fields(os.Getenv("DECODE"))...) {
		for _, line := range listing(t, file) {
			if !refused.MatchString(line.text) && !assertDecodes(t, line.code, line.address, line.text) {
				t.Fatalf("%s: %x: %s", file, line.address, line.text)
			}
		}
	}
}

func assertDecodes(t *testing.T, code []byte, address int64, text string) bool {
	in, ok := x86.Decode(append(code, 0x90, 0x90, 0x90, 0x90))
	want, target := cfg.NoTransfer, ""
	if m := relative.FindStringSubmatch(text); m != nil {
		target = m[1]
	}
	if m := transfer.FindStringSubmatch(text); m != nil {
		kinds := map[string]cfg.Transfer{"call": cfg.DirectCall, "call*": cfg.IndirectCall, "jmp": cfg.DirectJump, "jmp*": cfg.IndirectJump, "ret": cfg.Return}
		if want = max(kinds[m[1]+m[2]], cfg.NotTaken); m[2] == "" && want != cfg.Return {
			target = m[3]
		}
	}
	got := ""
	if in.Relative > 0 || in.IsDirect() {
		got = strconv.FormatInt(address+int64(in.Size+in.Displacement), 16)
	}
	return assert.True(t, ok) && assert.Equal(t, len(code), in.Size) && assert.Equal(t, want, in.Transfer) && assert.Equal(t, target, got) &&
		assert.Equal(t, strings.Contains(text, "lea ") && target != "", in.TakesAddress)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x48\x63\x04\x82\x48\x01\xd0\xff\xe0"))
	f.Fuzz(func(t *testing.T, code []byte) {
		var instructions [][]byte
		for in, ok := x86.Decode(code); ok; in, ok = x86.Decode(code) {
			require.Positive(t, in.Size)
			require.LessOrEqual(t, int(max(in.Relative, in.Constant))+4, max(in.Size, 4))
			x86.AMD64.Editor.ComputesWith(code, 0)
			if instructions, code = append(instructions, code[:in.Size]), code[in.Size:]; in.Transfer == cfg.IndirectJump {
				require.Less(t, x86.AMD64.Editor.Dispatch(instructions).Load, len(instructions))
			}
		}
	})
}
