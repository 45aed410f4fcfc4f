package page_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

// A said is what the page tells of a block when one points at it.
type said struct {
	Name, Status, Code string
	Runs, Misses       float64
}

// blocksOf points at each block of a layout's pane.
func (b *browser) blocksOf(pane string) []said {
	return eval[[]said](b, `all(%q).map(e => {
		e.dispatchEvent(new Event("mouseover", {bubbles: true}));
		const status = all("#status")[0].textContent, number = pattern => Number(status.replaceAll(",", "").match(pattern)?.[1]);
		return {name: e.ariaLabel, status, code: all("#code")[0].textContent, runs: number(/ ran (\d+)/), misses: number(/(\d+)\.$/)};
	})`, ".layout:"+pane+" .block")
}

func named(blocks []said, prefix string) []said {
	return slices.DeleteFunc(slices.Clone(blocks), func(s said) bool { return !strings.HasPrefix(s.Name, prefix) })
}

func runsOf(blocks []said) (runs float64) {
	for _, s := range blocks {
		runs += s.Runs
	}
	return runs
}

// In tiny.s, _start calls again 40 times, and each time that jumps back to its entry once, by a pointer.
func TestInlinedCallsHaveTheirOwnCounts(t *testing.T) {
	for name, inlining := range map[string]string{"alone": "hot+inline=100+promote", "with copies": "hot+inline=100+promote+dup=100"} {
		t.Run(name, func(t *testing.T) {
			path, results := experiment(t, "-per-function", "-baseline=hot", "-sched="+inlining, "-train-on=ref", "-icache=128:1:32", tiny)
			rows := slices.DeleteFunc(rowsOf(t, results), func(row map[string]string) bool { return row["sched"] == "hot" })
			require.Len(t, rows, 3)
			inBrowsers(t, path, func(t *testing.T, b *browser) {
				blocks := map[string][]said{}
				for _, row := range rows {
					b.chooseFunction(row["function"])
					for _, column := range strings.Fields("taken cond_taken jumps indirect fallthroughs mispredicts icache_misses traces code_bytes copied_bytes") {
						assert.Equal(t, number(t, row[column]), number(t, b.texts("#totals [data-column=" + column + "]")[1]), "%s %s", row["function"], column)
					}
					own, misses := b.blocksOf("last-child"), 0.0
					for _, block := range own {
						misses += block.Misses
					}
					assert.Len(t, own, len(strings.Fields(row["order"])))
					assert.Equal(t, number(t, row["icache_misses"]), misses, row["function"])
					blocks[row["function"]] = own
				}

				entries, left := named(blocks["_start"], "again:0+0"), named(blocks["again"], "0")
				require.NotEmpty(t, entries)
				assert.EqualValues(t, 80, runsOf(entries)+runsOf(left), "inlined or not, the entry runs as often as before")
				assert.GreaterOrEqual(t, runsOf(entries), 40.0)
				assert.EqualValues(t, 40, runsOf(named(blocks["_start"], "again:1.guard")))
				assert.Contains(t, entries[0].Status, "inlined from again, ran ")

				b.chooseFunction("again")
				assert.Contains(t, b.text("#hosts"), "it is inlined into _start.")
				before := named(b.blocksOf("first-child"), "0")
				assert.EqualValues(t, 80, runsOf(before))
				assert.Equal(t, before[0].Code, entries[0].Code)
				assert.Regexp(t, `^New code: it tests whether the transfer leads to again\.\nIt stands for:\n\w+  jmpq? \*%rax$`, named(blocks["_start"], "again:1.guard")[0].Code)
				assert.Regexp(t, `^\w+  mov \$0x2,%edi$`, named(blocks["_start"], "2+0")[0].Code, "the call is gone")
				assert.Regexp(t, `^\w+  mov %ebx,%edi\n\w+  and \$0x3,%edi$`, named(blocks["_start"], "2+10")[0].Code)

				b.chooseFunction("_start")
				assert.Empty(t, b.text("#hosts"))
				listed := eval[[][]string](b, `all("#copies tbody tr").map(row => all("td", row).map(cell => cell.textContent))`)
				inlined := slices.DeleteFunc(slices.Clone(listed), func(row []string) bool { return row[1] != "again" })
				assert.Regexp(t, `(^|and )`+strconv.Itoa(len(inlined))+` inlined blocks$`, b.text("#copies caption"))
				assert.Len(t, b.texts(".layout:last-child .copy"), len(listed))
				assert.Equal(t, name == "with copies", len(listed) > len(inlined))

				b.click(`#copies tbody tr:nth-child(` + strconv.Itoa(1+slices.IndexFunc(listed, func(row []string) bool { return row[1] == "again" })) + `)`)
				b.open(b.address())
				assert.Contains(t, b.text("#status"), inlined[0][0]+", inlined from again, ran "+inlined[0][3]+" times")
				assert.Equal(t, []string{"2"}, b.texts(".layout:first-child .block.lit .name"), "it lights up with its call")
			})
		})
	}
}

// Both functions have a block that starts with a repeated instruction, which runs 1,000 rounds each time.
// The branch out of clear is no edge of its graph, but becomes one of its caller's.
const repeating = `
	.globl _start
	.type _start, @function
_start:	mov $9, %ebx
1:	call clear
	dec %ebx
	jnz 1b
	lea buffer(%rip), %rdi
	mov $1000, %ecx
	test %ebx, %ebx
	jnz 2f
	rep stosb
2:	mov $60, %eax
	xor %edi, %edi
	syscall
	.size _start, . - _start

	.type clear, @function
clear:	lea buffer(%rip), %rdi
	mov $1000, %ecx
	test %ebx, %ebx
	js _start
	jz 1f
	rep stosb
1:	ret
	.size clear, . - clear

	.lcomm buffer, 1000
	.section .note.GNU-stack, "", @progbits
`

func TestRoundsOfAnInstructionAreNoRunsOfAnInlinedBlock(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Linux on x86-64")
	}
	lookPath(t, "valgrind")
	program := filepath.Join(t.TempDir(), "program")
	text, err := exec.Command(lookPath(t, "gcc"), "-nostdlib", "-static", "-o", program, save(t, "p.s", repeating)).CombinedOutput()
	require.NoError(t, err, "%s", text)
	var messages strings.Builder
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &messages, Stderr: &messages}
	require.Zero(t, app.Run(t.Context(), []string{"record", "-o", program + ".rec", "--", program}), &messages)

	path, results := experiment(t, "-per-function", "-baseline=source", "-sched=hot+inline=100", "-train-on=ref", program+".rec")
	inBrowsers(t, path, func(t *testing.T, b *browser) {
		for _, function := range []string{"clear", "_start"} {
			var want []string
			for _, row := range rowsOf(t, results) {
				if row["function"] == function {
					want = append(want, row["fallthroughs"])
				}
			}
			b.chooseFunction(function)
			assert.Equal(t, want, b.texts("#totals [data-column=fallthroughs]"), function)
		}
		var runs []float64
		for _, block := range b.blocksOf("last-child") {
			if strings.Contains(block.Code, "stos") {
				runs = append(runs, block.Runs)
			}
		}
		assert.ElementsMatch(t, []float64{9, 1}, runs)

		// The map is of bytes fetched, so a block that counted its rounds would have all the heat in one or two cells.
		cells := func(caption string) float64 {
			_, rest, _ := strings.Cut(caption, " is in ")
			return number(t, strings.Fields(rest)[0])
		}
		assert.Greater(t, cells(b.texts("#maps figcaption")[1]), 8.0)
	})
}
