package cli

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// variedLayouts each differ from an earlier one in one thing: the order of blocks, splitting, the order of functions, alignment, copies, calls or pages.
func variedLayouts() string {
	const placed = "exttsp+split+funcs=cdsort+heat=entry"
	layouts := []string{"source", "exttsp", "exttsp+split", placed, "locality"}
	for _, pass := range []string{"entries=64", "align=32", "dup=3", "promote", "inline=3", "inline=12"} {
		layouts = append(layouts, placed+"+"+pass)
	}
	return strings.Join(layouts, ",")
}

// timeBuilds takes each command through the native round, and returns the files of results.
func (app *App) timeBuilds(ctx context.Context, commands []string, out, processor string, rounds int) (results []string, _ error) {
	for i, command := range commands {
		words, err := shellquote.Split(command)
		if err != nil || len(words) < 2 {
			return nil, usage(fmt.Sprintf("-run: want a program and its arguments, quoted as in a shell, not %q", command))
		}
		folder, args := filepath.Join(out, strconv.Itoa(i+1)), shellquote.Join(words[1:]...)
		results = append(results, filepath.Join(folder, "timed.csv"))
		flags := flag.NewFlagSet("native", flag.ContinueOnError)
		round := defineNative(app, flags)
		err = flags.Parse([]string{
			"-out=" + folder, "-o=" + results[i], "-exe=" + words[0], "-train-args=" + args, "-ref-args=" + args,
			"-sched=" + variedLayouts(), "-rivals=", "-cpu=" + processor, "-rounds=" + strconv.Itoa(rounds), "-turn=10ms", "-resume",
		})
		if err == nil {
			err = round(ctx, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
