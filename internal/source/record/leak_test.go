package record_test

import (
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

// handed returns all that a user's schedulers receive, by object and by function.
func handed(t *testing.T, args string) map[string]any {
	var mutex sync.Mutex
	inputs := map[string]any{}
	keep := func(name string, input any) {
		mutex.Lock()
		defer mutex.Unlock()
		inputs[name] = input
	}
	spies := []sched.Scheduler{
		{Name: "whole", Doc: "spies", Temporal: true, Program: func(in *sched.ProgramInput) (layout cfg.Layout, err error) {
			keep("object "+in.Program.Objects[0].Name, *in)
			for f, g := range in.Program.Funcs {
				for b := range g.Blocks {
					layout = append(layout, cfg.Slot{Func: f, Block: b})
				}
			}
			return layout, nil
		}},
		{Name: "each", Doc: "spies", Func: func(in *sched.FuncInput) ([]cfg.Trace, error) {
			keep(in.Graph.Name, *in)
			return sched.Source().Func(in)
		}},
	}
	var messages strings.Builder
	app := cli.App{Schedulers: append(sched.Builtin(), spies...), Stdout: io.Discard, Stderr: &messages}
	require.Zero(t, app.Run(t.Context(), strings.Fields("-sched=whole,each -baseline=source "+args)), &messages)
	return inputs
}

func TestTheMeasuredRunDoesNotLeak(t *testing.T) {
	enter(t)
	compile(t, "gcc -pthread", "kinds.c", "prog")
	compile(t, "gcc -shared -fPIC -DSTRIDE=2", "plugin.c", "a.so")
	compile(t, "gcc -shared -fPIC -DSTRIDE=7", "plugin.c", "b.so")
	succeed(t, "record -o train.rec -- ./prog cases ./a.so")
	// This run loads a.so at another address, beside code that training never had.
	succeed(t, "record -o ref.rec -- ./prog more-cases tail print jit threads ./b.so ./a.so")

	own, other := handed(t, "-train=train.rec train.rec"), handed(t, "-train=train.rec ref.rec")
	require.Contains(t, own, "object a.so")
	require.Contains(t, own, "choose")
	assert.Equal(t, len(own), len(other))
	for name := range own {
		require.True(t, assert.ObjectsAreEqual(own[name], other[name]), name) // a diff would be megabytes
	}
	assert.False(t, assert.ObjectsAreEqual(own["choose"], handed(t, "ref.rec")["choose"]), "training does matter")

	orders := func(measured string) map[string]string {
		all := map[string]string{}
		for _, r := range compare(t, "-sched=all -per-function -objects=main,a.so -train=train.rec "+measured) {
			if strings.Contains(r["order"], " ") {
				all[r["sched"]+" "+r["function"]] = r["order"]
			}
		}
		return all
	}
	first := orders("train.rec")
	require.Contains(t, first, "hot choose")
	require.Contains(t, first, "hot a.so:plugin")
	assert.NotContains(t, first, "hot libc.so.6:malloc", "-objects leaves it out")
	assert.Equal(t, first, orders("ref.rec"))

	rows := compare(t, "-sched=hot -baseline=hot -objects=all -objects=libc* -objects=main -train=train.rec ref.rec")
	unmoved := map[string]int64{}
	for _, r := range rows {
		unmoved[r["objects"]] = r.number(t, "unmoved_instructions")
	}
	assert.Less(t, unmoved["all"], min(unmoved["libc*"], unmoved["main"]))
	assert.Positive(t, unmoved["all"])

	succeed(t, "record -o sh.rec -- sh -c :")
	status, _, said := run(t, "", "-train=sh.rec", "ref.rec")
	assert.Equal(t, 1, status)
	assert.Contains(t, said, "sh.rec and ref.rec are recordings of different builds")
	compile(t, "gcc -shared -fPIC -DSTRIDE=5", "plugin.c", "a.so")
	succeed(t, "record -o later.rec -- ./prog ./a.so")
	_, _, said = run(t, "", "-train=train.rec", "later.rec")
	assert.Contains(t, said, "their a.so differs")
}
