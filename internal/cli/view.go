package cli

import (
	"flag"

	"github.com/tracesched/tracesched/internal/report"
)

// defineView adds the flags that say what a report compares.
func defineView(flags *flag.FlagSet) func(baseline string) report.View {
	view := report.View{By: report.Sched}
	flags.Func("by", "compare the values of `SETTING`, such as saves, against the first, instead of schedulers", func(text string) (err error) {
		view.By, err = report.ParseSetting(text)
		return err
	})
	metrics := &list[report.Column]{parse: report.ParseMetric}
	flags.Var(metrics, "metrics", "the `COLUMNS` to show (default jumps,fallthroughs,taken,gap,icache_misses,cycles)")
	return func(baseline string) report.View {
		if view.Metrics = metrics.values; view.By == report.Sched {
			view.Baseline = baseline
		}
		return view
	}
}
