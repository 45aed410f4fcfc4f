package rewrite_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/emit/rewrite"
)

func TestToolsTakeTheResult(t *testing.T) {
	f := newFolder(t)
	f.must("gcc -O2 -g -fcf-protection calls.c -o program")
	original := f.read("program")
	said := f.must("experiment optimize -o fast -- ./program 30000")
	assert.Contains(t, said, "% in "+f.file("program"))
	assert.Regexp(t, `[3-9] are reached directly`, said)
	assert.Equal(t, original, f.read("program"))

	assert.Contains(t, f.must("ldd ./fast"), "libc.so.6 => /")
	assert.NotContains(t, f.must("readelf -aW --debug-dump=frames fast"), "readelf:", "a warning")
	assert.Regexp(t, `<moved_add>:\n.*endbr64`, f.must("objdump -d -j .tracesched.text fast"))
	assert.Regexp(t, `<moved_add.__old>:\n.*endbr64\n.*jmp .*<moved_add\+0x4>`, f.must("objdump -d -j .text fast"))

	f.must("experiment record -o fast.rec -- ./fast 30000")
	assert.Contains(t, f.must("experiment -sched=hot,exttsp -format=csv fast.rec"), "exttsp")
	assert.Contains(t, f.must("experiment profile fast.rec"), `"moved_divide"`)

	require.NoError(t, os.WriteFile(f.file("script"), []byte("break moved_divide\nrun 3\nbacktrace\ninfo symbol $pc\ninfo files\n"), 0o666))
	assert.Regexp(t, `(?s)#0 .* in moved_divide \(\)\n#1 .* in main \(\).*in section \.tracesched\.text`, f.must("gdb -nx -batch -x script ./fast"))
}

func TestSameInputsGiveSameBytes(t *testing.T) {
	f := newFolder(t)
	f.must("gcc -O2 odd.c odd.S -o program; experiment record -o train.rec -- ./program 3")
	for _, layout := range layouts {
		command := "experiment optimize -train=train.rec -sched=" + layout
		f.must(command + " -o first program;" + command + " -o second program")
		assert.Equal(t, f.read("first"), f.read("second"), layout)
	}
}

func TestRefusals(t *testing.T) {
	f := newFolder(t)
	f.must("gcc -O2 calls.c -o program; gcc -O1 calls.c -o other; gcc -O2 -fsplit-stack -s calls.c -o split; ln -s program link")
	f.must("objcopy --rename-section .eh_frame=.frames program renamed; objcopy --set-section-flags .text=alloc,code,contents program writable")
	f.must("experiment record -o train.rec -- ./program 3; experiment optimize -train=train.rec -o fast program")
	original := f.read("program")
	require.NoError(t, os.WriteFile(f.file("signed"), append(original, "signature"...), 0o777))
	self, err := os.Executable()
	require.NoError(t, err)
	for operands, want := range map[string]string{
		"-o out " + self:       "Go's runtime",
		"-o out split":         "split stacks",
		"-o out other":         "of another program, or of another build",
		"-o out fast":          "rewritten already",
		"-o out signed":        "data after its end",
		"-o out renamed":       "not in one section",
		"-o out writable":      "its code is writable",
		"-o out calls.c":       "cannot read it as an ELF binary",
		"-o program program":   "program",
		"-o link program":      "link",
		"-o train.rec program": "train.rec",
	} {
		o := f.run("", "experiment optimize -train=train.rec "+operands)
		assert.NotEqual(t, success, o.ending, operands)
		assert.Contains(t, o.stderr, want, operands)
		assert.NoFileExists(t, f.file("out"))
	}
	assert.NotEqual(t, success, f.run("", "experiment optimize -o program -- ./program 3").ending)
	assert.Equal(t, original, f.read("program"))
}

func TestV8IsRefused(t *testing.T) {
	path, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is missing")
	}
	data, err := os.ReadFile(path)
	if require.NoError(t, err); len(data) < 10<<20 {
		t.Skip("node has V8 in a library")
	}
	_, err = rewrite.New(path, data, nil)
	assert.ErrorContains(t, err, "V8")
}
