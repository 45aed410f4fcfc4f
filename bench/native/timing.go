package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// control is a copy of clangPGO's binary. How far it seems to differ from the original shows the noise.
var control = layout{name: "clang-pgo-copy", estimated: true}

// A timing has one build's wall times on the ref input, a value for each round.
type timing struct {
	program      string
	layout       layout
	milliseconds []float64
	ratios       []float64 // to clangPGO in the same round
}

// timeBuilds runs every build once a round, in a shuffled order, so that a busy spell falls on all alike.
func timeBuilds(ctx context.Context, p program, layouts []layout, rounds int) ([]timing, error) {
	if err := copyProgram(p.binary(clangPGO), p.binary(control)); err != nil {
		return nil, err
	}
	want, err := p.ref.execute(ctx, nil, p.binary(clangPGO))
	if err != nil {
		return nil, err
	}
	var timings []timing
	for _, l := range slices.Insert(slices.Clone(layouts), 1, control) {
		timings = append(timings, timing{program: p.name, layout: l})
	}
	random := rand.New(rand.NewPCG(1, 1))
	for round := -1; round < rounds; round++ { // the first only warms the file cache
		for _, i := range random.Perm(len(timings)) {
			t := &timings[i]
			start := time.Now()
			printed, err := p.ref.execute(ctx, nil, p.binary(t.layout))
			elapsed := time.Since(start)
			if err == nil && printed != want {
				err = errOutputDiffers
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.layout, err)
			}
			if round >= 0 {
				t.milliseconds = append(t.milliseconds, elapsed.Seconds()*1000)
			}
		}
	}
	for i := range timings {
		for round, ms := range timings[i].milliseconds {
			timings[i].ratios = append(timings[i].ratios, ms/timings[0].milliseconds[round])
		}
	}
	return timings, nil
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o777)
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low := int(at)
	high := min(low+1, len(sorted)-1)
	return sorted[low] + (at-float64(low))*(sorted[high]-sorted[low])
}
