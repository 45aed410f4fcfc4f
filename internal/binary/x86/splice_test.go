package x86_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/x86/x86asm"

	"github.com/tracesched/tracesched/internal/binary/x86"
)

var editor = x86.AMD64.Editor

// disassemble lists code by x86asm, with relative operands as the addresses that they stand for.
func disassemble(t *testing.T, code []byte, address int) string {
	var lines []string
	for len(code) > 0 {
		in, err := x86asm.Decode(code, 64)
		require.NoError(t, err, "% x", code)
		text := x86asm.GNUSyntax(in, uint64(address), nil)
		if strings.HasPrefix(text, "rex") { // it has a bit that changes nothing
			_, text, _ = strings.Cut(text, " ")
		}
		if at := slices.IndexFunc(in.Args[:], func(a x86asm.Arg) bool { m, _ := a.(x86asm.Mem); return m.Base == x86asm.RIP }); at >= 0 {
			displacement := int32(in.Args[at].(x86asm.Mem).Disp)
			text = strings.Replace(text, fmt.Sprintf("%#x(%%rip)", displacement), fmt.Sprintf("[%#x]", address+in.Len+int(displacement)), 1)
		}
		lines, code, address = append(lines, text), code[in.Len:], address+in.Len
	}
	return strings.Join(lines, "; ")
}

func bytesOf(text string) []byte {
	code, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return code
}

func TestEncodersOfSplices(t *testing.T) {
	for want, code := range map[string][]byte{
		"callq 0x1015":       editor.AppendCall(nil, 16),
		"push %rax":          editor.AppendSlot(nil, true),
		"lea 0x8(%rsp),%rsp": editor.AppendSlot(nil, false),
		"popq 0x128(%rsp)":   editor.AppendStoreReturn(nil, 0x128),
		"jne 0x1002":         editor.Mismatch(),
		"cmp $0x12c,%rcx":    editor.AppendIndexGuard(nil, bytesOf("ff 24 cd 00 20 40 00"), 300),
		"cmp $0x7,%r12":      editor.AppendIndexGuard(nil, bytesOf("3e 42 ff 24 e5 00 20 40 00"), 7),
	} {
		assert.Equal(t, want, disassemble(t, code, 0x1000))
	}
}

// Each form of a jump by a pointer moves to another place, after other code, and must still name the same pointer.
func TestGuardsAndTransfersKeepTheirPointer(t *testing.T) {
	const old, moved, target = 0x1000, 0x9000, 0x5000
	earlier := []byte{0x90, 0x90, 0x90}
	for rex := byte(0x40); rex < 0x44; rex++ {
		for form := range 4 * 8 * 256 {
			modRM, sib := byte(form>>11<<6|4<<3|form>>8&7), byte(form)
			if hasSIB := modRM&7 == 4 && modRM>>6 != 3; !hasSIB && sib != 0x10 {
				continue
			}
			jump := []byte{rex, 0xff, modRM, sib, 0x10, 0, 0, 0}
			in, err := x86asm.Decode(jump, 64)
			require.NoError(t, err)
			jump = jump[:in.Len]
			_, pointer, _ := strings.Cut(disassemble(t, jump, old), "*")
			listed := func(code []byte) string { return disassemble(t, code[len(earlier):], moved) }
			require.Equal(t, strings.Replace(disassemble(t, jump, old), "jmp", "call", 1), listed(editor.AppendIndirect(earlier, jump, moved-old, true)))
			require.Equal(t, disassemble(t, jump, old), listed(editor.AppendIndirect(earlier, jump, moved-old, false)))
			withConstant := "cmpq $0x5000," + pointer
			if modRM>>6 == 3 {
				withConstant = "cmp $0x5000," + pointer
			}
			require.Equal(t, withConstant, listed(editor.AppendGuard(earlier, jump, moved-old, target, true)))

			borrowed := 11
			for strings.Contains(pointer, fmt.Sprint("%r", borrowed)) {
				borrowed--
			}
			want := fmt.Sprintf("mov %%r%[1]d,-0x8(%%rsp); lea [0x5000],%%r%[1]d; cmp %%r%[1]d,%s; mov -0x8(%%rsp),%%r%[1]d", borrowed, pointer)
			require.Equal(t, want, listed(editor.AppendGuard(earlier, jump, moved-old, target-moved, false)))
		}
	}
	for _, untestable := range []string{"64 ff 14 25 10 00 00 00", "67 ff 10", "ff 64 24 f8"} { // by %fs, by %eax, and in the red zone
		assert.Empty(t, editor.AppendGuard(nil, bytesOf(untestable), 0, target, false), untestable)
	}
}
