// Command native is "experiment native" with other defaults: it measures both
// inputs, builds more of our layouts, and leaves BOLT out.
//
//	go run ./bench/native [flags] -train=FILE -ref=FILE -- SOURCES AND CLANG'S FLAGS
//	go run ./bench/native [flags] -suite [NAME...]
//
// docs/native.md explains the flags. One is this command's own: -experiment=COMMAND
// names a command with your schedulers, to do the work instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"

	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/internal/native"
	"github.com/tracesched/tracesched/sched"
)

func main() {
	if len(os.Args) < 2 || os.Args[1] != native.WrapperWord { // the round calls this executable as its compiler
		experiment, args := translate(os.Args[1:])
		if experiment != "" {
			os.Exit(delegate(experiment, args))
		}
		os.Args = append(os.Args[:1], args...)
	}
	tracesched.Main(sched.Builtin()...)
}

func translate(given []string) (experiment string, args []string) {
	flags := flag.NewFlagSet("native", flag.ExitOnError)
	flags.StringVar(&experiment, "experiment", "", "your own experiment `COMMAND`")
	args = []string{"native", "-rivals=clang-exttsp", "-measure-train", "-prebuilt", "-format=markdown"}
	defaults := map[string]string{"sched": "exttsp,optimal,exttsp+split+funcs=cdsort", "estimated": "exttsp"}
	pass := func(name string) func(string) error {
		return func(value string) error {
			delete(defaults, name)
			args = append(args, "-"+name+"="+value)
			return nil
		}
	}
	for _, name := range []string{"clang", "out", "sched", "estimated", "icache", "rounds", "train", "ref", "train-args", "ref-args"} {
		flags.Func(name, "as for experiment native", pass(name))
	}
	for _, name := range []string{"suite", "resume", "retime"} {
		flags.BoolFunc(name, "as for experiment native", pass(name))
	}
	_ = flags.Parse(given) // it exits on an error
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		args = append(args, "-"+name+"="+defaults[name])
	}
	return experiment, append(append(args, "--"), flags.Args()...)
}

func delegate(experiment string, args []string) (status int) {
	command := exec.Command(experiment, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "native:", err)
		return 1
	}
	return 0
}
