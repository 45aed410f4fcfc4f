package clock

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/study/journal"
)

func scripted(scripts ...string) (contenders []Contender) {
	for i, script := range scripts {
		contenders = append(contenders, Contender{string(rune('a' + i)), func(ctx context.Context, _, _ int) (Command, error) {
			return Command{Cmd: exec.CommandContext(ctx, "sh", "-c", script)}, nil
		}})
	}
	return contenders
}

var shortTurns = Clock{Turn: 2 * time.Millisecond}

func TestARaceGoesOnFromItsJournal(t *testing.T) {
	t.Chdir(t.TempDir())
	run := func(rounds int, key, second string) ([]Timing, error) {
		kept, err := journal.Open("journal", true)
		require.NoError(t, err)
		defer kept.Close()
		race := Race{Contenders: scripted("printf . >>runs; echo same", second), Output: "same\n", Journal: kept, Key: key}
		return Clock{MaxRounds: rounds}.Time(t.Context(), race)
	}
	first, err := run(2, "key", "echo same")
	require.NoError(t, err)
	more, err := run(3, "key", "echo same")
	require.NoError(t, err)
	assert.Equal(t, first[1].Seconds, more[1].Seconds[:2])
	runs, _ := os.ReadFile("runs")
	assert.Len(t, runs, 3+2, "three rounds, and one to warm up each time")

	whole, err := run(4, "key", "echo other")
	assert.ErrorIs(t, err, ErrOutputDiffers)
	assert.Equal(t, more[1].Seconds, whole[1].Seconds)
	none, _ := run(4, "another key", "echo other")
	assert.Empty(t, none)
}

// Neither can end before the other has begun, and each looks at the other's child while it runs itself.
func TestOneRunsWhileTheOtherAndItsChildrenAreStopped(t *testing.T) {
	t.Chdir(t.TempDir())
	script := `(while :; do :; done) & echo $! >ME.tmp; mv ME.tmp ME
		until [ -e OTHER ] && grep -q '^State:.T' /proc/$(cat OTHER)/status; do :; done; touch ME.saw
		until [ -e OTHER.saw ]; do :; done; kill $!; echo ME`
	contenders := scripted(strings.NewReplacer("ME", "a", "OTHER", "b").Replace(script), strings.NewReplacer("ME", "b", "OTHER", "a").Replace(script))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	start := time.Now()
	runs, err := shortTurns.race(ctx, contenders, 0, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"a\n", "b\n"}, []string{runs[0].printed, runs[1].printed})
	assert.Less(t, runs[0].spent+runs[1].spent, time.Since(start), "no moment counts for both")
}

func TestAFailedRunEndsTheOthers(t *testing.T) {
	contenders := scripted("(while :; do :; done) & wait", "echo broken >&2; exit 3")
	_, err := shortTurns.race(t.Context(), contenders, 0, 0) // it returns only once no child holds the first one's output open
	assert.ErrorContains(t, err, "b: ")
	assert.ErrorContains(t, err, "exit status 3\nbroken")
}

func TestAProgramThatSleepsTakesNoTurns(t *testing.T) {
	sleepers := Race{Contenders: scripted("exec sleep 0.5", "exec sleep 0.5")}
	_, err := Clock{MaxRounds: 1, Turn: 10 * time.Millisecond}.Time(t.Context(), sleepers)
	assert.ErrorIs(t, err, ErrWaits)

	timings, err := Clock{MaxRounds: 1}.Time(t.Context(), sleepers)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, timings[0].Seconds[0], 0.5)
}
