package cpu

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cost"
)

// An Event is something that the model counts, and that costs cycles.
type Event struct {
	cost.Metric
	Part int // the index in [Parts] of where its cycles go
}

// The events, as indexes.
const (
	takenBranches = iota
	fetchBlocks
	opCacheMisses
	condMisses
	indirectMisses
	returnMisses
	slowBTBHits
	btbMisses
	hiddenL1Misses
	exposedL1Misses
	l2Misses
	itlbMisses
	pageWalks
	pages
	returns
	indirectBranches
	instructions // the study has its own column for these
	eventCount
)

// The parts, as indexes.
const (
	backEnd = iota
	fetching
	mispredicting
	targets
	caches
	translation
)

func metric(name, doc string) cost.Metric { return cost.Metric{Name: name, Doc: doc} }

var events = [eventCount]Event{
	takenBranches:    {metric("taken_branches", "Taken branches, calls and returns among them"), fetching},
	fetchBlocks:      {metric("fetch_blocks", "Fetch blocks"), fetching},
	opCacheMisses:    {metric("op_cache_misses", "Op cache misses"), fetching},
	condMisses:       {metric("cond_misses", "Mispredicted directions"), mispredicting},
	indirectMisses:   {metric("indirect_misses", "Mispredicted indirect jumps and calls"), mispredicting},
	returnMisses:     {metric("return_misses", "Mispredicted returns"), mispredicting},
	slowBTBHits:      {metric("slow_btb_hits", "Taken branches found only in the BTB's slower level"), targets},
	btbMisses:        {metric("btb_misses", "Taken branches in no level of the BTB"), targets},
	hiddenL1Misses:   {metric("hidden_l1_misses", "L1 misses that prefetch ran ahead of"), caches},
	exposedL1Misses:  {metric("exposed_l1_misses", "L1 misses soon after a redirect"), caches},
	l2Misses:         {metric("l2_misses", "L2 misses of code"), caches},
	itlbMisses:       {metric("itlb_misses", "Misses in the iTLB's first level"), translation},
	pageWalks:        {metric("page_walks", "Misses in every level of the iTLB"), translation},
	pages:            {metric("pages", "Pages of code touched"), translation},
	returns:          {metric("returns", "Returns, each of which stands for its call too"), targets},
	indirectBranches: {metric("indirect_branches", "Indirect jumps and calls, predicted or not"), targets},
	instructions:     {metric("instructions", "Instructions executed"), backEnd},
}

var parts = []cost.Metric{
	backEnd:       metric("back_end_cycles", "Cycles of the back end"),
	fetching:      metric("fetch_cycles", "Cycles of fetching and decoding"),
	mispredicting: metric("mispredict_cycles", "Cycles of mispredictions"),
	targets:       metric("btb_cycles", "Cycles of the BTB"),
	caches:        metric("cache_cycles", "Cycles of cache misses"),
	translation:   metric("tlb_cycles", "Cycles of translation"),
}

// Total is the metric that the parts add up to.
const Total = "cpu_cycles"

// Events returns all that may have a cost.
func Events() []Event { return slices.Clone(events[:]) }

// Parts returns the metrics that say where the cycles go.
func Parts() []cost.Metric { return slices.Clone(parts) }

// Metrics returns those of a processor's model: the total, the events but instructions, and the parts.
func Metrics() []cost.Metric {
	all := []cost.Metric{metric(Total, "Cycles of the modelled processor")}
	for _, e := range events[:instructions] {
		all = append(all, e.Metric)
	}
	return append(all, parts...)
}

// Model returns the processor as a model. It must pass [Processor.Check].
func (p *Processor) Model() cost.Model {
	return cost.Model{Name: p.name, Metrics: Metrics(), New: func(run *cost.Run) (cost.Simulator, error) {
		s, err := NewSimulation(run.Image, run.Steps, ByStep, p)
		if err != nil {
			return cost.Simulator{}, err
		}
		return cost.Simulator{Feed: s.Feed, Finish: func() {
			for metric, counts := range s.Counts(0) {
				copy(run.Counts[metric], counts)
			}
		}}, nil
	}}
}

// Costs are taken in thousandths of a cycle, so that sums are exact on any machine.
const perCycle = 1000

// priced returns the counts of all [Metrics], from those of the events. A part's fractions of a cycle carry over to the next step.
func (p *Processor) priced(counts [eventCount]counter) [][]int64 {
	total, byPart := make([]int64, len(counts[0])), make([][]int64, len(parts))
	for part := range byPart {
		byPart[part] = make([]int64, len(total))
	}
	metrics := [][]int64{total}
	for e, event := range events {
		each := int64(math.Round(p.Cycles[event.Name] * perCycle))
		for step, n := range counts[e] {
			byPart[event.Part][step] += n * each
		}
		metrics = append(metrics, counts[e])
	}
	for _, cycles := range byPart {
		var carried int64
		for step := range cycles {
			carried += cycles[step]
			cycles[step], carried = carried/perCycle, carried%perCycle
			total[step] += cycles[step]
		}
	}
	return append(metrics[:1+instructions], byPart...)
}
