package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// Notes returns the sentences that say how the numbers were made.
func (c *Comparison) Notes() []string {
	return slices.Insert(c.methodNotes(c.Metrics), 0, fmt.Sprintf("Percentages are changes against %s.", c.Name(0)))
}

func (c *Comparison) methodNotes(metrics []*result.Column) (notes []string) {
	notes = slices.Clone(c.Results.Notes)
	if slices.Contains(metrics, result.Gap) {
		notes = append(notes, "Gap, and its mean: taken against taken_bound, a proven lower bound for the measured run.")
	}
	if caches := c.values(result.ICache); len(caches) > 0 {
		notes = append(notes, fmt.Sprintf("Cache: %s (size:ways:line), LRU.", strings.Join(caches, ", ")))
	}
	if slices.Contains(metrics, result.Cycles) && !c.lacks(result.Cycles) {
		costs := func(column *result.Column) string { return strings.Join(c.values(column), " or ") }
		notes = append(notes, fmt.Sprintf("Cycles: instructions, plus %s for a taken transfer, %s for a mispredict and %s for a miss.",
			costs(result.TakenCost), costs(result.MispredictCost), costs(result.MissCost)))
	}
	if processors := c.values(result.CPU); len(processors) > 0 {
		notes = append(notes, fmt.Sprintf("Modelled processor: %s.", strings.Join(processors, ", ")))
	}
	if targets := c.values(result.AimedAt); len(targets) > 0 && !slices.Equal(targets, c.values(result.ICache)) {
		notes = append(notes, fmt.Sprintf("Layouts that aim at a cache aim at %s.", strings.Join(targets, " or ")))
	}
	if targets := c.values(result.AimedCPU); len(targets) > 0 && !slices.Equal(targets, c.values(result.CPU)) {
		notes = append(notes, fmt.Sprintf("Layouts that aim at a processor aim at %s.", strings.Join(targets, " or ")))
	}
	if samples := slices.DeleteFunc(c.values(result.Sample), func(n string) bool { return n == "1" }); len(samples) > 0 {
		notes = append(notes, fmt.Sprintf("Sampled profiles keep about one event in %s.", strings.Join(samples, " or ")))
	}
	if inferences := c.values(result.Infer); len(inferences) > 0 {
		notes = append(notes, fmt.Sprintf("Inference of incomplete counts: %s.", strings.Join(inferences, ", ")))
	}
	if slices.Contains(metrics, result.Seconds) && !c.lacks(result.Seconds) {
		notes = append(notes, fmt.Sprintf("Seconds: on %s, in %s shuffled rounds; ± is the 95%% interval, in points, of the change against %s, from runs in pairs.",
			strings.Join(c.values(result.Processor), " or "), strings.Join(c.values(result.Rounds), " or "), strings.Join(c.values(result.TimedAgainst), " or ")))
		if turns := c.values(result.Turn); len(turns) > 0 {
			notes = append(notes, fmt.Sprintf("The builds of a round took turns of %s on one core.", strings.Join(turns, " or ")))
		}
	}
	if apart := c.programsWithout(c.By); len(apart) > 0 {
		notes = append(notes, fmt.Sprintf("Left out, since %s does not apply: %s.", c.By, someOf(apart)))
	}
	if estimated := distinct(c.Rows, programWithEstimatedCopies); len(estimated) > 0 {
		notes = append(notes, fmt.Sprintf("Figures with copies are estimates for %s: with no run to follow, flow is split in proportion.", someOf(estimated)))
	}
	return slices.Concat(notes, c.unmovedNotes(), c.inputNotes())
}

func programWithEstimatedCopies(row *result.Row) string {
	if copied, _ := row.Count(result.CopiedBytes); copied == 0 || row.Has(result.ICache) {
		return ""
	}
	return row.Text(result.Program)
}

// unmovedNotes give the share of each recording that ran in code whose order no layout changed.
func (c *Comparison) unmovedNotes() []string {
	settings := c.Columns.Where(func(column *result.Column) bool { return column.Role == result.Setting })
	rows := slices.DeleteFunc(slices.Clone(c.Rows), func(row result.Row) bool { return !row.Has(result.Unmoved) || !row.Has(result.Instructions) })
	var shares []string
	for _, program := range lists.GroupBy(rows, func(row result.Row) string { return row.Text(result.Program) }) {
		runs := lists.GroupBy(program, func(row result.Row) string { return row.Key(settings) })
		var allUnmoved, all float64
		for _, row := range runs[0] {
			unmoved, _ := row.Number(result.Unmoved)
			instructions, _ := row.Number(result.Instructions)
			allUnmoved, all = allUnmoved+unmoved, all+instructions
		}
		shares = append(shares, fmt.Sprintf("%.1f%% of %s", 100*allUnmoved/max(1, all), c.Label(program[0].Text(result.Program))))
	}
	if shares == nil {
		return nil
	}
	return []string{"Instructions in code that kept its order (not run in training, not decoded, or not in -objects): " + strings.Join(shares, ", ") + "."}
}

func (c *Comparison) programsWithout(setting *result.Column) []string {
	return distinct(c.Rows, func(row *result.Row) string {
		if row.Has(setting) {
			return ""
		}
		return row.Text(result.Program)
	})
}

func (c *Comparison) inputNotes() []string {
	kindOf := func(row result.Row) string {
		stem := strings.TrimSuffix(path.Base(row.Text(result.Program)), path.Ext(row.Text(result.Program)))
		return strings.ReplaceAll(describeInputs(&row), "inputs/"+stem+".", several) // programs are alike if only their names differ
	}
	kinds := lists.GroupBy(slices.DeleteFunc(slices.Clone(c.Rows), func(row result.Row) bool { return row.Text(result.Status) != result.OK }), kindOf)
	return lists.Map(kinds, func(rows []result.Row) string {
		text, programs := describeInputs(&rows[0]), distinct(rows, func(row *result.Row) string { return row.Text(result.Program) })
		switch names := lists.Map(programs, c.Label); {
		case text != kindOf(rows[0]) && len(names) > 1:
			return fmt.Sprintf("Inputs of %s: %s; and likewise of %s.", names[0], text, someOf(names[1:]))
		case len(kinds) > 1:
			return fmt.Sprintf("Inputs of %s: %s.", someOf(names), text)
		}
		return "Inputs: " + text + "."
	})
}

func describeInputs(row *result.Row) string {
	train, ref := row.Text(result.Train), row.Text(result.Ref)
	areCounts := strings.HasPrefix(ref, result.ExactCounts) || strings.HasPrefix(ref, result.DoubtfulCounts) || ref == result.Estimates
	if ref == result.Estimates {
		ref += " (not counts of a run)"
	}
	switch {
	case areCounts && (train == ref || train == result.Estimates):
		return ref + " serve for both training and measuring"
	case !areCounts && train == "" || ref == "":
		return "not recorded"
	case train == ref && ref == row.Text(result.Program):
		return "the same counts, the file's own, serve for both training and measuring"
	case train == ref && ref == result.NoInput:
		return "none, so the same run serves for both training and measuring"
	case train == ref:
		return "the same input, " + ref + ", serves for both training and measuring"
	case ref == result.NoInput:
		return "trained on " + train + ", measured with no input"
	default:
		return "trained on " + train + ", measured on " + ref
	}
}

// someOf lists a few names, and counts the others.
func someOf(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
