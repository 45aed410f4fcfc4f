package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// listFlag is [flag.FlagSet.Func] for a flag that keeps every value that it is given.
func listFlag(flags *flag.FlagSet, name, usage string, add func(string) error) {
	flags.Var(listValue(add), name, usage)
}

type listValue func(string) error

func (add listValue) Set(text string) error { return add(text) }
func (listValue) String() string            { return "" }

// pathsFlag takes several files, between commas or by being repeated. A file's own name may hold a comma.
func pathsFlag(flags *flag.FlagSet, paths *[]string, name, usage string) {
	listFlag(flags, name, usage, func(text string) error {
		items := strings.Split(text, ",")
		if _, err := os.Stat(text); err == nil {
			items = []string{text}
		}
		for _, file := range unwatched.Files(items...) {
			if file.Name != "" && !slices.Contains(*paths, file.Name) {
				*paths = append(*paths, file.Name)
			}
		}
		return nil
	})
}

// unwatched is the ledger of a command that writes no manifest.
var unwatched *source.Ledger

// wordsFlag takes several words, between commas or by being repeated. Check may be nil.
func wordsFlag(flags *flag.FlagSet, name, usage string, check func(string) error) *[]string {
	var words []string
	listFlag(flags, name, usage, func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			if words = append(words, strings.TrimSpace(word)); check != nil {
				if err := check(words[len(words)-1]); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return &words
}

// A settingFlag gives a setting its values.
type settingFlag struct {
	setting *setting.Setting
	sweep   *setting.Sweep
}

// defineSettings adds a flag for each setting up to a stage.
func defineSettings(flags *flag.FlagSet, sweep *setting.Sweep, last setting.Stage) {
	for _, s := range setting.Table {
		if s.Stage <= last {
			flags.Var(settingFlag{s, sweep}, s.Flag(), s.Usage)
		}
	}
}

func (f settingFlag) Set(text string) error { return f.sweep.Add(f.setting, text) }
func (f settingFlag) IsBoolFlag() bool      { return f.setting.Column.Type == result.Bool }

func (f settingFlag) String() string {
	if f.setting == nil { // package flag asks the zero value, to see whether to show a default
		return ""
	}
	return f.setting.Text(setting.Defaults(0))
}

// choiceFlag defines a flag that takes one of the choices, and is empty unless given.
func choiceFlag(flags *flag.FlagSet, name string, choices []string, usage string) *string {
	var chosen string
	flags.Func(name, fmt.Sprintf("`%s`: %s", strings.Join(choices, "|"), usage), func(text string) error {
		chosen = text
		return checkChoice(text, choices)
	})
	return &chosen
}

func checkChoice(text string, choices []string) error {
	if !slices.Contains(choices, text) {
		return errors.New("want one of " + strings.Join(choices, ", "))
	}
	return nil
}
