package results_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

var update = flag.Bool("update", false, "rewrite the results, and the output quoted in the docs")

// Each file is what its command prints in the root of the checkout.
var files = []struct{ name, command string }{
	{"suite.csv", "-suite -sched=all -format=csv"},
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

// A console block starts with a command, and the rest is its output. The
// command may end in "| sed -n '/TEXT/,$p'" or "| sed -n '/TEXT/,/TEXT/p'".
var consoleBlock = regexp.MustCompile("(?s)(```console\n\\$ (experiment|cat) ([^|\n]*)(?:\\| sed -n '/([^/]*)/,(?:\\$|/([^/]*)/)p')?\n).*?```")

func TestDocsQuoteRealOutput(t *testing.T) {
	t.Chdir("..")
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	quoted := 0
	for _, page := range append(pages, "README.md", "results/README.md", "results/frames/README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		keepCurrent(t, page, consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
			quoted++
			m := consoleBlock.FindStringSubmatch(block)
			return m[1] + excerpt(t, output(t, m[2], m[3]), m[4], m[5]) + "```"
		}))
	}
	require.NotZero(t, quoted)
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
