package interp

import (
	flags "flag"
	"fmt"
	"go/format"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flags.Bool("update", false, "rewrite loop_fused.go")

func TestLoopIsCurrent(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		return string(text)
	}
	source, names := read("loop.go"), regexp.MustCompile(`(?m)^\t(op[A-Z]\w*)`).FindAllStringSubmatch(read("code.go"), -1)
	require.Len(t, names, int(firstPair))
	body := func(op opcode) string {
		match := regexp.MustCompile(`case ` + names[op][1] + `:\n((?:\t\t\t.*\n)+)`).FindStringSubmatch(source)
		require.NotNil(t, match, names[op][1])
		return match[1]
	}
	var pairs strings.Builder
	for i, first := range firsts {
		for j, second := range seconds {
			fmt.Fprintf(&pairs, "case %d: // %s, %s\n{\n%s}\nin = in.skip(instrSize)\n%s",
				pair(i, j), names[first][1], names[second][1], body(first), body(second))
		}
	}
	source = strings.Replace(source[strings.Index(source, "package "):], "\t\tdefault:", pairs.String()+"default:", 1)
	want, err := format.Source([]byte("// Code generated from loop.go by go generate. DO NOT EDIT.\n\n" + source))
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("loop_fused.go", want, 0o644))
	}
	require.True(t, string(want) == read("loop_fused.go"), "loop_fused.go is stale: run go generate ./interp")
}
