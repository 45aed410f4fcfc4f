package optimize

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// A Forecast is what the models expect of a run. Taken includes calls and returns.
type Forecast struct{ Taken, Misses, Cycles float64 }

// forecastRanges is how much of a run is simulated. It keeps a forecast within seconds.
const forecastRanges = 1 << 24

// Foretell simulates a sample of the run, before and after the rewriting. The sweep must have one machine, with a processor.
func Foretell(ctx context.Context, r *source.Rewritten, laid source.LaidOut, sweep setting.Sweep) (before, after Forecast, err error) {
	var both errgroup.Group
	both.Go(func() (err error) {
		after, err = foretell(ctx, r.Subject, laid, sweep)
		return err
	})
	original, asLoaded, err := r.Original()
	if err == nil {
		before, err = foretell(ctx, original, asLoaded, sweep)
	}
	return before, after, cmp.Or(both.Wait(), err)
}

func foretell(ctx context.Context, s *source.Subject, laid source.LaidOut, sweep setting.Sweep) (Forecast, error) {
	sample, share := s.Sample(forecastRanges)
	rows, err := study.Measure(ctx, sample, laid, sweep, nil)
	if err != nil {
		return Forecast{}, err
	}
	value := func(name string) float64 {
		n, _ := rows[0].Count(result.Builtin().Find(name))
		return float64(n)
	}
	firstTouches := value("pages") * sweep.First(s.File.Traits()).CPU.Cycles["pages"] // these happen once, however long the run
	return Forecast{value("taken_branches") / share, value(result.ICacheMisses.Name) / share, (value(cpu.Total)-firstTouches)/share + firstTouches}, nil
}
