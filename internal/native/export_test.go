package native_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// This follows the steps that the docs give for export.
func TestAnExportedLayoutReachesTheBinary(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, version, source string) {
		folder, input := t.TempDir(), strings.Repeat(trainText, 20)
		at := func(name string) string { return filepath.Join(folder, name) }
		compiler := map[string]string{".c": "clang-", ".cpp": "clang++-"}[filepath.Ext(source)] + version
		compile := func(name string, flags ...string) {
			mustRun(t, "", append([]string{compiler, "-O2", "-fuse-ld=lld", "-ffunction-sections", "-funique-internal-linkage-names", "-fbasic-block-address-map", source, "-o", at(name)}, flags...)...)
		}
		compile("original")
		printed, _ := mustRun(t, input, "experiment", "record", "-o", at("train.rec"), "--", at("original"))
		rebuild := func(layout string) (taken uint64) {
			mustRun(t, "", "experiment", "export", "-sched="+layout, "-objects=main", "-o", at("blocks.txt"), "-symbol-order="+at("symbols.txt"), "-padding="+at("padding.s"), at("train.rec"))
			compile("rebuilt", at("padding.s"), "-fbasic-block-sections=list="+at("blocks.txt"), "-Wl,--symbol-ordering-file="+at("symbols.txt"))
			again, _ := mustRun(t, input, at("rebuilt"))
			assert.Equal(t, printed, again)
			return countByCallgrind(t, version, at("rebuilt"), input).taken()
		}
		plain := rebuild("exttsp+split+funcs=cdsort")
		checkOrder(t, version, folder)
		assert.Less(t, rebuild("exttsp+dup=40+split+funcs=cdsort"), plain)
		assert.Regexp(t, `(?s)\np \d+ \d+.*\nc.* \d+\.1`, read(t, at("blocks.txt")))
	})
}

// checkOrder holds a build to its lists.
func checkOrder(t *testing.T, version, folder string) {
	binary := filepath.Join(folder, "rebuilt")
	original, rebuilt := readBack(t, version, filepath.Join(folder, "original")), readBack(t, version, binary)
	moved := 0
	for name, order := range askedOrders(t, read(t, filepath.Join(folder, "blocks.txt"))) {
		require.NotEmpty(t, rebuilt[name], name)
		assert.Equal(t, order, slices.Concat(rebuilt[name]...), "%s: %s", folder, name)
		if assert.ElementsMatch(t, original[name][0], order, name); !slices.Equal(order, original[name][0]) {
			moved++
		}
	}
	assert.NotZero(t, moved, "%s asks for clang's own order, so it shows nothing", folder)

	isPadding := func(symbol string) bool { return strings.HasPrefix(symbol, "tracesched.padding") }
	symbols := slices.DeleteFunc(strings.Fields(read(t, filepath.Join(folder, "symbols.txt"))), isPadding)
	linked, _ := mustRun(t, "", "llvm-nm-"+version, "--numeric-sort", "--format=just-symbols", binary)
	require.Contains(t, symbols, "main")
	assert.Equal(t, symbols, slices.DeleteFunc(strings.Fields(linked), func(s string) bool { return !slices.Contains(symbols, s) }), folder)
}

// askedOrders has the ids that clang's list gives for each function.
func askedOrders(t *testing.T, list string) map[string][]string {
	orders := map[string][]string{}
	var name string
	for line := range strings.Lines(list) {
		if rest, ok := strings.CutPrefix(line, "f "); ok {
			name = strings.TrimSpace(rest)
		} else if rest, ok := strings.CutPrefix(line, "c "); ok {
			orders[name] = append(orders[name], strings.Fields(rest)...)
		}
	}
	require.Contains(t, orders, "main")
	return orders
}

var mapField = regexp.MustCompile(`(?m)^ *(Name|Base Address|ID|Offset): (\S+)$`)

// readBack has, for each part of each function, the blocks' ids by address. It reads llvm-readobj's plain text, and
// uses nothing of profile/llvm.
func readBack(t *testing.T, version, binary string) map[string][][]string {
	parts := map[string][][]string{}
	var name, id string
	var last uint64
	text, _ := mustRun(t, "", "llvm-readobj-"+version, "--bb-addr-map", binary)
	for _, m := range mapField.FindAllStringSubmatch(text, -1) {
		switch m[1] {
		case "Name":
			name = m[2]
		case "Base Address":
			parts[name], last = append(parts[name], nil), 0
		case "ID":
			id = m[2]
		case "Offset":
			require.GreaterOrEqual(t, number(t, m[2]), last)
			last = number(t, m[2])
			part := &parts[name][len(parts[name])-1]
			*part = append(*part, id)
		}
	}
	return parts
}
