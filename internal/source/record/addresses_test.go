package record_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFunctionWithNoSymbolIsNamedByItsAddress(t *testing.T) {
	enter(t, "nm", "strip")
	for _, flags := range []string{"-pie -fPIE", "-static"} {
		compile(t, "gcc -nostdlib "+flags, "branches.c", "program")
		symbols, err := exec.Command("nm", "program").Output()
		require.NoError(t, err)
		before, _, _ := strings.Cut(string(symbols), " T _start\n")
		address := strings.TrimLeft(before[strings.LastIndex(before, "\n")+1:], "0")
		require.NoError(t, exec.Command("strip", "program").Run())
		succeed(t, "record -o run.rec -- ./program")
		assert.Positive(t, checkSource(t, "run.rec", "run.rec")["program+0x"+address].number(t, "instructions"), flags)
	}
}
