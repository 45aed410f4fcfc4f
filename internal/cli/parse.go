package cli

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/source"
)

// parseAnywhere parses flags that stand before, between or after the files.
func parseAnywhere(flags *flag.FlagSet, args []string) (files []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	var refusal error // package flag's own message would quote a secret
	parser := flag.NewFlagSet(flags.Name(), flag.ContinueOnError)
	parser.SetOutput(io.Discard)
	given := map[string]string{}
	flags.VisitAll(func(f *flag.Flag) {
		define := parser.Func
		if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() {
			define = parser.BoolFunc
		}
		define(f.Name, "", func(text string) error {
			refusal = setFlag(flags, given, f.Name, text)
			return refusal
		})
	})
	for {
		if err := parser.Parse(args); err != nil {
			return nil, cmp.Or(refusal, err)
		}
		if parser.NArg() == 0 {
			return append(files, literal...), nil
		}
		files, args = append(files, parser.Arg(0)), parser.Args()[1:]
	}
}

// setFlag loses no value: only a flag that accumulates may be given two that differ.
func setFlag(flags *flag.FlagSet, given map[string]string, name, text string) error {
	switch flags.Lookup(name).Value.(type) {
	case listValue, settingFlag:
	default:
		if earlier, again := given[name]; again && earlier != text {
			return fmt.Errorf("-%s takes one value, and is given both %q and %q", name, earlier, text)
		}
		given[name] = text
	}
	err := flags.Set(name, text)
	if err == nil {
		return nil
	}
	if name == envFlag {
		text = source.HashedVariable(text)
	}
	return fmt.Errorf("invalid value %q for flag -%s: %w", text, name, err)
}

// withHashedVariables returns a command line that may be published.
func withHashedVariables(args []string) []string {
	isEnv := func(word string) bool { return word == "-"+envFlag || word == "--"+envFlag }
	shown := slices.Clone(args)
	for i, arg := range args {
		if name, variable, joined := strings.Cut(arg, "="); i > 0 && isEnv(args[i-1]) {
			shown[i] = source.HashedVariable(arg)
		} else if joined && isEnv(name) {
			shown[i] = name + "=" + source.HashedVariable(variable)
		}
	}
	return shown
}
