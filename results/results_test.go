package results_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

var update = flag.Bool("update", false, "rewrite the results, and the output quoted in the docs")

// Each file is what its command prints in the root of the checkout.
var files = []struct{ name, command string }{
	{"suite.csv", "-suite -sched=all,exttsp+split+funcs=cdsort -icache=1K:2:32,512:2:32,2K:2:32,4K:2:32,8K:2:32 -format=csv"},
	{"graphs.csv", "bench/cfg/*.jsonl -sched=all -format=csv"},
	{"training.csv", "-suite -sched=hot -baseline=hot -train-on=ref,train -sample=1,10,100,1000 -infer=flow,none -format=csv"},
	{"frames/nonlocal.csv", "bench/*.tig -sched=hot -baseline=hot -nonlocal=static-link,display,lambda-lift -format=csv"},
	{"frames/saves.csv", "-suite -sched=hot -baseline=hot -saves=caller,callee,windows,interproc -format=csv"},
	{"frames/arg-regs.csv", "-suite -sched=hot -baseline=hot -arg-regs=6,0,2,4,8 -format=csv"},
	{"frames/leaf-frames.csv", "-suite -sched=hot -baseline=hot -leaf-frames=false,true -format=csv"},
}

func experiment(t *testing.T, command string) string {
	var stdout, stderr bytes.Buffer
	app := cli.App{Schedulers: sched.Builtin(), Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr}
	require.Zero(t, app.Run(t.Context(), strings.Fields(command)), "%s: %s", command, &stderr)
	return stdout.String()
}

func keepCurrent(t *testing.T, path, want string) {
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, string(got), "%s is stale: run go generate ./results", path)
}

func TestResultsAreCurrent(t *testing.T) {
	t.Chdir("..")
	for _, file := range files {
		keepCurrent(t, filepath.Join("results", file.name), experiment(t, file.command))
	}
}

const copiesByKind = "results/real/copies.csv -only=icache=8K:8:64"

// Each figure is one of those that its command draws.
var figures = []struct{ name, drawn, command string }{
	{"taken.svg", "bars-taken.svg", "results/suite.csv -only=icache=1K:2:32 -sched=source,static,hot -metrics=taken"},
	{"misses.svg", "misses-by-size.svg", "results/suite.csv -sched=source,hot,exttsp+split+funcs=cdsort -metrics=icache_misses"},
	{"gap.svg", "gap.svg", "results/graphs.csv -baseline=ph -sched=hot,loop,exttsp -metrics=gap"},
	{"real.svg", "bars-icache_misses.svg", "results/real/schedulers.csv -only=icache=8K:8:64 -sched=exttsp+split+funcs=cdsort,locality -metrics=icache_misses"},
	{"native.svg", "bars-seconds.svg", "results/native/zen3/pgo.csv -baseline=installed -sched=bolt,bolt-cpython,frontend -metrics=seconds"},
	{"copies-taken.svg", "copies-taken.svg", copiesByKind + " -metrics=taken"},
	{"copies-misses.svg", "copies-icache_misses.svg", copiesByKind + " -metrics=icache_misses"},
}

func TestFiguresAreCurrent(t *testing.T) {
	t.Chdir("..")
	for _, figure := range figures {
		folder := t.TempDir()
		experiment(t, "report -figures="+folder+" "+figure.command)
		drawn, err := os.ReadFile(filepath.Join(folder, figure.drawn))
		require.NoError(t, err)
		keepCurrent(t, filepath.Join("results", "figures", figure.name), string(drawn))
	}
}

// What calibrate prints for a processor's timings follows a comment that names its folder.
var calibrationTable = regexp.MustCompile(`(<!-- calibrate: (.*) -->\n)(?:\n(?:\|.*\n)+)?`)

func TestCalibrationIsCurrent(t *testing.T) {
	t.Chdir("..")
	page, err := os.ReadFile("results/native/README.md")
	require.NoError(t, err)
	require.Regexp(t, calibrationTable, string(page))
	keepCurrent(t, "results/native/README.md", calibrationTable.ReplaceAllStringFunc(string(page), func(old string) string {
		found, made := calibrationTable.FindStringSubmatch(old), t.TempDir()
		command := "calibrate -plot=" + filepath.Join(made, "agreement.svg") + " -o=" + filepath.Join(made, "fitted.toml")
		for _, part := range []string{"pgo.csv", "installed.csv", "varied.csv"} {
			if _, err := os.Stat(filepath.Join(found[2], part)); err == nil {
				command += " " + filepath.Join(found[2], part)
			}
		}
		printed := experiment(t, command)
		for _, name := range []string{"agreement.svg", "fitted.toml"} {
			text, err := os.ReadFile(filepath.Join(made, name))
			require.NoError(t, err)
			keepCurrent(t, filepath.Join(found[2], name), string(text))
		}
		return found[1] + "\n" + printed[strings.Index(printed, "| model |"):]
	}))
}

// A console block starts with a command, and the rest is its output. The
// command may end in "| sed -n '/TEXT/,$p'" or "| sed -n '/TEXT/,/TEXT/p'".
var consoleBlock = regexp.MustCompile("(?s)(```console\n\\$ (experiment|cat) ([^|\n]*)(?:\\| sed -n '/([^/]*)/,(?:\\$|/([^/]*)/)p')?\n).*?```")

func TestDocsQuoteRealOutput(t *testing.T) {
	t.Chdir("..")
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	studies, err := filepath.Glob("results/*/README.md")
	require.NoError(t, err)
	quoted := 0
	for _, page := range slices.Concat(pages, studies, []string{"README.md", "results/README.md"}) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		text = quotedTable.ReplaceAllFunc(text, func(block []byte) []byte {
			m := quotedTable.FindSubmatch(block)
			return slices.Concat(m[1], []byte("\n"+meansTable(t, string(m[2]))))
		})
		text = timesTable.ReplaceAllFunc(text, func(block []byte) []byte {
			m := timesTable.FindSubmatch(block)
			return slices.Concat(m[1], []byte("\n"+timesOf(t, strings.Fields(string(m[2])))))
		})
		text = wholeTable.ReplaceAllFunc(text, func(block []byte) []byte {
			m := wholeTable.FindSubmatch(block)
			return slices.Concat(m[1], []byte("\n"+tableOf(t, string(m[2]))))
		})
		text = localityTable.ReplaceAllFunc(text, func(block []byte) []byte {
			m := localityTable.FindSubmatch(block)
			return slices.Concat(m[1], []byte("\n"+overSeeds(t, strings.Fields(string(m[2])))))
		})
		keepCurrent(t, page, consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
			quoted++
			m := consoleBlock.FindStringSubmatch(block)
			return m[1] + excerpt(t, output(t, m[2], m[3]), m[4], m[5]) + "```"
		}))
	}
	require.NotZero(t, quoted)
}

// A CSV stands whole after a comment that names it.
var wholeTable = regexp.MustCompile(`(<!-- table: (.*) -->\n)(?:\n(?:\|.*\n)+)?`)

func tableOf(t *testing.T, path string) (table string) {
	rows, err := csv.NewReader(strings.NewReader(output(t, "cat", path))).ReadAll()
	require.NoError(t, err)
	for i, row := range rows {
		if table += "|" + strings.Join(row, "|") + "|\n"; i == 0 {
			table += "|---|" + strings.Repeat("--:|", len(row)-1) + "\n"
		}
	}
	return table
}

func output(t *testing.T, program, args string) string {
	if program == "experiment" {
		return experiment(t, args)
	}
	text, err := os.ReadFile(strings.TrimSpace(args))
	require.NoError(t, err)
	return string(text)
}

// excerpt returns the lines from the first that holds from, to the next that holds to, or to the end.
func excerpt(t *testing.T, text, from, to string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		started := kept.Len() > 0
		if started || strings.Contains(line, from) {
			kept.WriteString(line)
		}
		if started && to != "" && strings.Contains(line, to) {
			break
		}
	}
	require.NotZero(t, kept.Len(), "no line holds %q", from)
	return kept.String()
}
