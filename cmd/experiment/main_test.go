package main

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"experiment": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "row": row, "near": near, "alike": alike, "sample": sample},
		// Under [ci], a script that lacks a tool fails instead of skipping.
		Condition: func(name string) (bool, error) {
			if name != "ci" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Getenv("CI") == "true", nil
		},
	})
}

// "status N ARGS..." runs experiment, and wants exit status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec("experiment", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// "row FILE COLUMN=VALUE..." wants a row of the CSV with all those values.
func row(ts *testscript.TestScript, negated bool, args []string) {
	records, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	rows := records[1:]
	for _, condition := range args[1:] {
		name, value, _ := strings.Cut(condition, "=")
		column := slices.Index(records[0], name)
		if column < 0 {
			ts.Fatalf("there is no column %s", name)
		}
		rows = slices.DeleteFunc(rows, func(r []string) bool { return r[column] != value })
	}
	if (len(rows) > 0) == negated {
		ts.Fatalf("%d rows match", len(rows))
	}
}

// "near FILE A B SHARE" wants column B within that share of A, in each row that has it, and in one row at least.
func near(ts *testscript.TestScript, _ bool, args []string) {
	records, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return x
	}
	a, b, compared := slices.Index(records[0], args[1]), slices.Index(records[0], args[2]), 0
	for _, r := range records[1:] {
		if r[b] == "" {
			continue
		}
		if compared++; !(math.Abs(number(r[b])/number(r[a])-1) <= number(args[3])) { // 0/0 fails too
			ts.Fatalf("%s is %s, but %s is %s in %v", args[1], r[a], args[2], r[b], r)
		}
	}
	if compared == 0 {
		ts.Fatalf("no row has %s", args[2])
	}
}

// "alike FILE COLUMN SHARE" wants two rows or more, each with a count within that share of the first's.
func alike(ts *testscript.TestScript, _ bool, args []string) {
	records, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	share, err := strconv.ParseFloat(args[2], 64)
	ts.Check(err)
	var counts []float64
	for _, r := range records[1:] {
		n, err := strconv.ParseFloat(r[slices.Index(records[0], args[1])], 64)
		ts.Check(err)
		counts = append(counts, n)
	}
	if len(counts) < 2 || slices.ContainsFunc(counts, func(n float64) bool { return !(math.Abs(n/counts[0]-1) <= share) }) {
		ts.Fatalf("%s is %v", args[1], counts)
	}
}

// "sample FILE" writes a program that reads n and prints 1+...+n. Its blocks
// are entry, test, body, done and exit, and it crosses 2n+3 edges.
func sample(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(sumProgram), 0o666))
}

//go:embed testdata/sum.ir
var sumProgram string
