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
		"\x0f\x84\x00\x01\x00\x00":     {Transfer: cfg.NotTaken, Displacement: 256},
		"\xe3\x02":                     {Transfer: cfg.NotTaken, Displacement: 2, IsShortOnly: true}, // jrcxz
		"\xf2\xe9\xff\xff\xff\xff":     {Transfer: cfg.DirectJump, Displacement: -1},                 // bnd jmp
		"\xe8\x01\x00\x00\x00":         {Transfer: cfg.DirectCall, Displacement: 1},
		"\x3e\x41\xff\xe0":             {Transfer: cfg.IndirectJump}, // notrack jmp *%r8
		"\xff\xd0":                     {Transfer: cfg.IndirectCall},
		"\xf3\xc3":                     {Transfer: cfg.Return},
		"\x0f\x0b":                     {Stops: true},
		"\x66\x2e\x0f\x1f\x44\x00\x00": {IsPadding: true},
		"\xf3\x90":                     {}, // pause
		"\x41\x90":                     {}, // xchg %eax, %r8d
		"\xf3\x0f\x1e\xfa":             {}, // endbr64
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

func TestIsPadding(t *testing.T) {
	assert.True(t, x86.IsPadding([]byte("\x00\xcc\x90\x0f\x1f\x00\x00")))
	assert.False(t, x86.IsPadding([]byte("\x90\xc3")))
}
