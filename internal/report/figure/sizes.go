package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// With at most fewPrograms programs, each gets a figure of misses of its own.
const fewPrograms = 4

// A sweep is the sections that differ in their cache alone, smallest first.
type sweep struct {
	title    string
	caches   []cost.Geometry
	programs []string
	totals   map[trial]total
}

type trial struct {
	program string
	rival   int
	cache   cost.Geometry
}

// A total is a program's row, or the sum of its functions' rows.
type total struct{ misses, instructions float64 }

// sizeFigures returns the figures of misses against cache size.
func sizeFigures(c *report.Comparison) (figures []Figure, notes []string) {
	if c.By == result.ICache { // the caches are the axis, so they cannot be the lines too
		c = report.Compare(c.Results, report.View{By: result.Sched})
	}
	for _, s := range findSweeps(c) {
		if len(s.caches) < 2 || s.caches[0].Size == s.caches[len(s.caches)-1].Size {
			continue
		}
		mean := s.figure(c, s.programs)
		if figures = append(figures, mean...); mean == nil {
			notes = append(notes, report.With("No figure of misses against size", s.title)+": no program has them for every cache and line.")
		}
		if 1 < len(s.programs) && len(s.programs) <= fewPrograms {
			for _, program := range s.programs {
				for _, f := range s.figure(c, []string{program}) {
					f.Name = stem(f.Name, program[strings.LastIndexAny(program, `/\`)+1:])
					figures = append(figures, f)
				}
			}
		}
	}
	return figures, notes
}

func findSweeps(c *report.Comparison) (sweeps []*sweep) {
	for _, sections := range lists.GroupBy(c.Sections, titleWithoutCache) {
		s := &sweep{title: titleWithoutCache(sections[0]), totals: map[trial]total{}}
		for _, section := range sections {
			for _, subject := range section.Subjects {
				for rival, row := range subject.Rows {
					if row != nil {
						s.add(subject.Whole, rival, row)
					}
				}
			}
		}
		slices.SortFunc(s.caches, func(a, b cost.Geometry) int {
			return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Ways, b.Ways), cmp.Compare(a.Line, b.Line))
		})
		sweeps = append(sweeps, s)
	}
	return sweeps
}

func titleWithoutCache(section report.Section) string {
	isCache := func(setting string) bool { return strings.HasPrefix(setting, result.ICache.String()+"=") }
	return strings.Join(slices.DeleteFunc(strings.Split(section.Title, ", "), isCache), ", ")
}

func (s *sweep) add(program string, rival int, row *result.Row) {
	if !slices.Contains(s.programs, program) {
		s.programs = append(s.programs, program)
	}
	cache, err := cost.ParseGeometry(row.Text(result.ICache))
	misses, ok := row.Number(result.ICacheMisses)
	if err != nil || !ok {
		return // the caption names the program as left out
	}
	if !slices.Contains(s.caches, cache) {
		s.caches = append(s.caches, cache)
	}
	instructions, ok := row.Number(result.Instructions)
	if !ok {
		instructions = math.NaN()
	}
	key := trial{program, rival, cache}
	s.totals[key] = total{s.totals[key].misses + misses, s.totals[key].instructions + instructions}
}

func (s *sweep) isComplete(program string, rival int) bool {
	return !slices.ContainsFunc(s.caches, func(cache cost.Geometry) bool {
		_, ok := s.totals[trial{program, rival, cache}]
		return !ok
	})
}

// figure returns the mean over some programs, or nothing if none has all its numbers.
// Every point is a mean over the same programs, or the lines could not be compared.
func (s *sweep) figure(c *report.Comparison, programs []string) []Figure {
	var rivals []int
	var kept, omitted, lineless []string
	for rival := range c.Rivals {
		if slices.ContainsFunc(programs, func(program string) bool { return s.isComplete(program, rival) }) {
			rivals = append(rivals, rival)
		} else {
			lineless = append(lineless, c.Name(rival))
		}
	}
	for _, program := range programs {
		if slices.ContainsFunc(rivals, func(rival int) bool { return !s.isComplete(program, rival) }) {
			omitted = append(omitted, program)
		} else {
			kept = append(kept, program)
		}
	}
	if len(rivals) == 0 || len(kept) == 0 {
		return nil
	}
	lines, isRate := s.means(c, rivals, kept)
	what, of := "Misses", kept[0]
	if isRate {
		what = "Misses per 1000 instructions"
	}
	if len(kept) > 1 {
		of = fmt.Sprintf("arithmetic mean of %d programs", len(kept))
	}
	sentences := []string{report.With(what+" against cache size: "+of, s.title) + "."}
	if isRate {
		sentences = append(sentences, "All lines count the instructions of "+lines[0].name+", so that added jumps do not lower a rate.")
	}
	if c.PerFunction {
		sentences = append(sentences, "A program is the sum of its functions.")
	}
	if len(omitted) > 0 {
		sentences = append(sentences, "Left out of every line, for a failed or missing row: "+someOf(omitted)+".")
	}
	if len(lineless) > 0 {
		sentences = append(sentences, "No line, for failed or missing rows: "+someOf(lineless)+".")
	}
	var figures []Figure
	for some := range slices.Chunk(lines, len(lineStyles)) {
		chart := &lineChart{title: report.With(what+": "+of, s.title), caches: s.caches, lines: some, base: lines[0]}
		figures = append(figures, Figure{stem("misses-by-size", s.title), caption(slices.Concat(sentences, chart.scale())), chart})
	}
	return figures
}

// means returns a line for each rival: per 1000 instructions if all rows allow it.
func (s *sweep) means(c *report.Comparison, rivals []int, programs []string) (lines []series, isRate bool) {
	var counts, rates []series
	isRate = true
	for _, rival := range rivals {
		count, rate := series{name: c.Name(rival)}, series{name: c.Name(rival)}
		for _, cache := range s.caches {
			var misses, perThousand float64
			for _, program := range programs {
				t := s.totals[trial{program, rival, cache}]
				instructions := s.totals[trial{program, rivals[0], cache}].instructions
				misses, perThousand = misses+t.misses, perThousand+1000*t.misses/instructions
				isRate = isRate && instructions > 0
			}
			n := float64(len(programs))
			count.values, rate.values = append(count.values, misses/n), append(rate.values, perThousand/n)
		}
		counts, rates = append(counts, count), append(rates, rate)
	}
	if isRate {
		return rates, true
	}
	return counts, false
}
