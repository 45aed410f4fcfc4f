package x86_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/binary/x86"
)

func TestDecode(t *testing.T) {
	for code, want := range map[string]isa.Instruction{
		"\x75\xfc":                     {Transfer: cfg.NotTaken, Displacement: -4},
		"\x0f\x84\x00\x01\x00\x00":     {Transfer: cfg.NotTaken, Displacement: 256, Relative: 2},
		"\xe3\x02":                     {Transfer: cfg.NotTaken, Displacement: 2, IsShortOnly: true}, // jrcxz
		"\xf2\xe9\xff\xff\xff\xff":     {Transfer: cfg.DirectJump, Displacement: -1, Relative: 2},    // bnd jmp
		"\xe8\x01\x00\x00\x00":         {Transfer: cfg.DirectCall, Displacement: 1, Relative: 1},
		"\x3e\x41\xff\xe0":             {Transfer: cfg.IndirectJump}, // notrack jmp *%r8
		"\xff\xd0":                     {Transfer: cfg.IndirectCall},
		"\xf3\xc3":                     {Transfer: cfg.Return},
		"\x0f\x0b":                     {Stops: true},
		"\x66\x2e\x0f\x1f\x44\x00\x00": {IsPadding: true},
		"\xf3\x90":                     {},             // pause
		"\x41\x90":                     {},             // xchg %eax, %r8d
		"\xf3\x0f\x1e\xfa":             {IsMark: true}, // endbr64
		"\xcc":                         {IsPadding: true, Traps: true},
		"\x4c\x8d\x05\x10\x00\x00\x00": {Displacement: 16, Relative: 3, TakesAddress: true, Into: 8}, // lea 16(%rip),%r8
		"\xbf\x00\x10\x40\x00":         {Constant: 1},
		"\xc5\xf8\x77":                 {}, // vzeroupper
	} {
		want.Size = len(code)
		got, ok := x86.Decode([]byte(code + "\x90\x90\x90\x90"))
		assert.True(t, ok, "%x", code)
		assert.Equal(t, want, got, "%x", code)
	}
	_, ok := x86.Decode([]byte("\xe8\x01"))
	assert.False(t, ok, "cut short")
}

func TestComputesWith(t *testing.T) {
	const rax, rbx, call = 0, 3, "\xe8\x00\x00\x00\x00"
	for _, c := range []struct {
		code, text string
		register   int
		want       bool
	}{
		{"\x53\x48\x01\xd0", "push %rbx; add %rdx,%rax", rax, true},
		{"\x48\x83\xe8\x08", "sub $8,%rax", rax, true},
		{"\x74\x00\x0f\xb6\x50\x01", "je; movzbl 1(%rax),%edx", rax, true},
		{call + "\x48\x01\xda", "call; add %rbx,%rdx", rbx, true},
		{call + "\x48\x01\xd0", "call; add %rdx,%rax", rax, false},
		{"\x48\x89\x07\x0f\x1f\x00", "mov %rax,(%rdi); nopl (%rax)", rax, false},
		{"\x48\x89\xf8\x48\x01\xd0", "mov %rdi,%rax; add %rdx,%rax", rax, false},
	} {
		assert.Equal(t, c.want, x86.AMD64.Editor.ComputesWith([]byte(c.code), c.register), c.text)
	}
}

func TestIsPadding(t *testing.T) {
	assert.True(t, x86.IsPadding([]byte("\x00\xcc\x90\x0f\x1f\x00\x00")))
	assert.False(t, x86.IsPadding([]byte("\x90\xc3")))
}
