package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Notes returns the sentences that say how the numbers were made.
func (c *Comparison) Notes() []string {
	return slices.Insert(c.methodNotes(c.Metrics), 0, fmt.Sprintf("Percentages are changes against %s.", c.Name(0)))
}

func (c *Comparison) methodNotes(metrics []Column) (notes []string) {
	if slices.Contains(metrics, Gap) {
		notes = append(notes, "Gap, and its mean: taken against taken_bound, a proven lower bound for the measured run.")
	}
	if caches := c.values(ICache); len(caches) > 0 {
		notes = append(notes, fmt.Sprintf("Cache: %s (size:ways:line), LRU.", strings.Join(caches, ", ")))
	}
	if slices.Contains(metrics, Cycles) && len(c.values(Cycles)) > 0 {
		costs := func(column Column) string { return strings.Join(c.values(column), " or ") }
		notes = append(notes, fmt.Sprintf("Cycles: instructions, plus %s for a taken transfer, %s for a mispredict and %s for a miss.",
			costs(TakenCost), costs(MispredictCost), costs(MissCost)))
	}
	if targets := c.values(AimedAt); len(targets) > 0 && !slices.Equal(targets, c.values(ICache)) {
		notes = append(notes, fmt.Sprintf("Layouts that aim at a cache aim at %s.", strings.Join(targets, " or ")))
	}
	if samples := slices.DeleteFunc(c.values(Sample), func(n string) bool { return n == "1" }); len(samples) > 0 {
		notes = append(notes, fmt.Sprintf("Sampled profiles keep about one event in %s.", strings.Join(samples, " or ")))
	}
	if apart := c.programsWithout(c.By); len(apart) > 0 {
		notes = append(notes, fmt.Sprintf("Left out, since %s does not apply: %s.", c.By, someOf(apart)))
	}
	return append(notes, c.inputNotes()...)
}

func (r Results) programsWithout(setting Column) []string {
	r.Rows = slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row[setting] != "" })
	return r.values(Program)
}

func (c *Comparison) inputNotes() []string {
	var kinds []string
	programs := map[string][]string{}
	seen := map[[2]string]bool{}
	for i := range c.Rows {
		row := &c.Rows[i]
		kind := describeInputs(row)
		if key := [2]string{kind, row[Program]}; row[Status] == OK && !seen[key] {
			if seen[key] = true; programs[kind] == nil {
				kinds = append(kinds, kind)
			}
			programs[kind] = append(programs[kind], row[Program])
		}
	}
	notes := make([]string, len(kinds))
	for i, kind := range kinds {
		if notes[i] = "Inputs: " + kind + "."; len(kinds) > 1 {
			notes[i] = fmt.Sprintf("Inputs of %s: %s.", someOf(programs[kind]), kind)
		}
	}
	return notes
}

func describeInputs(row *Row) string {
	if text, ok := describeNative(row[Train], row[Ref]); ok {
		return text
	}
	stem := strings.TrimSuffix(path.Base(row[Program]), path.Ext(row[Program]))
	general := func(input string) string { return strings.ReplaceAll(input, "inputs/"+stem+".", "inputs/NAME.") }
	switch train, ref := general(row[Train]), general(row[Ref]); {
	case train == "" || ref == "":
		return "not recorded"
	case train == ref && ref == row[Program]:
		return "the same counts, the file's own, serve for both training and measuring"
	case train == ref && ref == NoInput:
		return "none, so the same run serves for both training and measuring"
	case train == ref:
		return "the same input, " + ref + ", serves for both training and measuring"
	case ref == NoInput:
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
