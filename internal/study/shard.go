package study

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// sharded keeps the plan's part of the candidates. Parts are runs of them, so
// that in order they give the rows of the whole. If there are enough trainings
// to go round, each keeps its schedulers together, the baseline among them.
func (p *Plan) sharded(jobs []*job) ([]*job, result.ShardID) {
	if p.Shards == 0 {
		return jobs, result.ShardID{}
	}
	study, candidates := sha256.New(), 0
	contents := source.NewLedger()
	fmt.Fprintln(study, p.Inputs.Key, p.PerFunction, p.MissKinds)
	for _, j := range jobs {
		columns := j.Columns().Where(func(c *result.Column) bool { return c.Role != result.Metric })
		for _, c := range j.candidates {
			row := j.rowOf(c)
			fmt.Fprintln(study, row.Key(columns))
		}
		fmt.Fprintln(study, MeasuringKey(j.Sweep.Expand(j.values, setting.Measuring, j.traits), nil))
		for _, file := range j.sources {
			file.Ledger = contents
			sum, _ := file.Sum() // a pipe has none
			fmt.Fprintln(study, sum)
		}
		candidates += len(j.candidates)
	}
	unit := len(p.Specs)
	if candidates/unit < p.Shards {
		unit = 1
	}
	bound := func(shard int) int { return int(int64(candidates/unit)*int64(shard)/int64(p.Shards)) * unit }
	from, to := bound(p.Shard-1), bound(p.Shard)
	for _, j := range jobs {
		n := len(j.candidates)
		j.candidates = j.candidates[min(max(from, 0), n):min(max(to, 0), n)]
		from, to = from-n, to-n
	}
	id := result.ShardID{Index: p.Shard, Of: p.Shards, Study: fmt.Sprintf("%x", study.Sum(nil)[:4])}
	return slices.DeleteFunc(jobs, func(j *job) bool { return len(j.candidates) == 0 }), id
}
