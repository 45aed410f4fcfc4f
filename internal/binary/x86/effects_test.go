package x86_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/binary/isa"
)

// These read objdump's text. An analysis may know less than they do, but nothing else.
var (
	prefixes     = regexp.MustCompile(`^(?:(?:bnd|notrack|rep\w*|lock|data16|addr32|rex\.?\w*|[cd]s) +)*`)
	stackOperand = regexp.MustCompile(`(-?0x[0-9a-f]+)?\(%rsp(,%\w+)?`)
	addsToStack  = regexp.MustCompile(`^(add|sub) \$(0x[0-9a-f]+),%rsp$`)
	setsStack    = regexp.MustCompile(`^(leave|enter|pushf|popf|syscall)|[ ,]%[re]?spl?$`)
	readsFlags   = regexp.MustCompile(`^(j[^m]|set|f?cmov|adc|adox|sbb|rc[lr][bwlq]? |pushf|lahf|cmc|loop)`)
	setsAllFlags = regexp.MustCompile(`^((add|sub|and|or|xor|cmp|test)[bwlq]? |call|ret|jmp \*)`)
	movesWhole   = regexp.MustCompile(`^(mov|lea|pop|cvttsd2si).*%([re]ax|r11d?)$`)
	// These use %rax without naming it.
	usesRAX = regexp.MustCompile(`^((i?div|mul)[bwlq]? |imul[bwlq]? [^,]*$|cmpxchg|c[lwq]t[dlqo]|cbtw|syscall|cpuid|xsave|xrstor|v?pcmpestr|sahf|xlat|ret)`)
	names   = map[int]*regexp.Regexp{0: regexp.MustCompile(`%([re]?ax|a[lh])\b`), 11: regexp.MustCompile(`%r11[dwb]?\b`)}
)

func TestEffectsAgreeWithObjdump(t *testing.T) {
	seen, known, overwritten := map[string]bool{}, 0, 0
	for _, line := range listing(t, libraries(t)[0]) {
		text, _, _ := strings.Cut(line.text, "#")
		if text = prefixes.ReplaceAllString(strings.Join(strings.Fields(text), " "), ""); seen[text] || refused.MatchString(text) {
			continue
		}
		seen[text] = true
		if use := editor.StackUse(line.code); use.IsKnown {
			known++
			requireStackUse(t, use, text)
		}
		flags := editor.Access(line.code, isa.Flags)
		require.True(t, flags == isa.MayRead || !readsFlags.MatchString(text), "reads the flags: %s", text)
		require.Equal(t, setsAllFlags.MatchString(text), flags == isa.Overwrites, "sets the flags: %s", text)
		for register, name := range names {
			uses := name.FindAllStringIndex(text, -1)
			switch editor.Access(line.code, register) {
			case isa.Ignores:
				require.True(t, uses == nil && (register != 0 || !usesRAX.MatchString(text)) || strings.Contains(text, "nop") || text == "xchg %ax,%ax", text)
			case isa.Overwrites:
				overwritten++
				isSet := len(uses) == 1 && uses[0][1] == len(text) && movesWhole.MatchString(text)
				require.True(t, isSet || len(uses) == 2 && strings.HasPrefix(text, "xor %") || uses == nil && strings.HasPrefix(text, "call *"), text)
			}
		}
	}
	require.Greater(t, known, len(seen)*99/100)
	require.Greater(t, overwritten, 1000)
}

func requireStackUse(t *testing.T, use isa.StackUse, text string) {
	grows := 0
	if m := addsToStack.FindStringSubmatch(text); m != nil {
		constant, _ := strconv.ParseUint(m[2], 0, 64)
		if grows = int(constant); m[1] == "add" {
			grows = -grows
		}
	} else if require.False(t, setsStack.MatchString(text), text); strings.HasPrefix(text, "push") {
		grows = 8
	} else if strings.HasPrefix(text, "pop ") {
		grows = -8
	}
	require.Equal(t, grows, use.Grows, text)
	require.Equal(t, text == "mov %rsp,%rbp", use.MayStartChain, text)
	switch m := stackOperand.FindStringSubmatch(text); {
	case m != nil:
		offset, _ := strconv.ParseInt(m[1], 0, 64)
		require.True(t, use.Addresses && (use.Offset < 0) == (offset < 0) && (use.IsInexact || use.Offset == int(offset)), text)
		require.True(t, use.IsInexact || m[2] == "" && !strings.HasPrefix(text, "lea"), text)
	case strings.HasPrefix(text, "mov %rsp,"):
		require.True(t, use.Addresses && use.IsInexact, text)
	case !strings.Contains(text, "(%r12"): // a vector instruction's is taken for %rsp
		require.False(t, use.Addresses, text)
	}
}
