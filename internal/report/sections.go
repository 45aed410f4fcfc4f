package report

import (
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// A Section holds the rows for one combination of the swept settings. A setting
// that does not apply to a row, such as a cache to a graph, is no obstacle: the
// row is in the section of each cache.
type Section struct {
	Title    string // empty if nothing is swept
	Subjects []Subject
	settings result.Row
	idle     int // how many subjects are idle
}

// With adds a section's title to a phrase.
func With(phrase, title string) string {
	if title == "" {
		return phrase
	}
	return phrase + ", with " + title
}

// TitleOf spells out some of a row's settings, as a section's title does.
func TitleOf(row *result.Row, settings result.Schema) string {
	return strings.Join(lists.Map(settings, func(c *result.Column) string { return c.Name + "=" + row.Text(c) }), ", ")
}

// A Subject is one program, or one function, under each rival.
type Subject struct {
	Name  string
	Whole string        // the name without the function
	Rows  []*result.Row // as Comparison.Rivals; nil where there is none

	program string
}

// isIdle reports whether s is a function that crossed no edge. As ties, these
// would pull a mean toward no change by the amount of unused code.
func (s Subject) isIdle() bool {
	return slices.ContainsFunc(s.Rows, func(row *result.Row) bool {
		n, counted := row.Count(result.Transfers)
		return counted && n == 0 && row.Has(result.Function)
	})
}

// subjectOf names what a row measures, and the program that it is part of.
func (c *Comparison) subjectOf(row *result.Row) (name, whole string) {
	whole = c.Label(row.Text(result.Program))
	if name = whole; row.Has(result.Function) {
		name += ": " + row.Text(result.Function)
	}
	if c.refs[row.Text(result.Program)] == several && row.Has(result.Ref) { // merged results may measure it on several inputs
		return name + " on " + row.Text(result.Ref), whole + " on " + row.Text(result.Ref)
	}
	return name, whole
}

// A group is the rows that have the same swept settings.
type group struct {
	settings result.Row
	rows     []int
	parts    []*group // those that lack some of its settings, and agree in the others
	isPart   bool
}

// findSections makes a section of each group that is part of no other. Few
// sets of settings apply to the kinds of input, so this is linear in the rows.
func (c *Comparison) findSections() {
	var groups []*group
	var sets []result.Schema
	byKey := map[string]*group{}
	var settings result.Row
	for i := range c.Rows {
		for _, column := range c.swept {
			settings.SetText(column, c.value(&c.Rows[i], column))
		}
		key := settings.Key(c.swept)
		if byKey[key] == nil {
			byKey[key] = &group{settings: settings.Clone()}
			groups = append(groups, byKey[key])
			if set := c.swept.Where(settings.Has); !slices.ContainsFunc(sets, func(other result.Schema) bool { return slices.Equal(set, other) }) {
				sets = append(sets, set)
			}
		}
		byKey[key].rows = append(byKey[key].rows, i)
	}
	for _, g := range groups {
		for _, set := range sets {
			var fewer result.Row
			for _, column := range set {
				fewer.Copy(column, &g.settings)
			}
			if part := byKey[fewer.Key(c.swept)]; part != nil && part != g && !slices.Contains(g.parts, part) {
				g.parts, part.isPart = append(g.parts, part), true
			}
		}
	}
	rivals := map[string]int{}
	for i, rival := range c.Rivals {
		rivals[rival] = i
	}
	for _, g := range groups {
		if !g.isPart {
			c.Sections = append(c.Sections, c.section(g, rivals))
		}
	}
}

func (c *Comparison) section(g *group, rivals map[string]int) Section {
	s, rows := Section{Title: TitleOf(&g.settings, c.swept.Where(g.settings.Has)), settings: g.settings}, slices.Clone(g.rows)
	for _, part := range g.parts {
		rows = append(rows, part.rows...)
	}
	slices.Sort(rows)
	index := map[[2]string]int{}
	for _, i := range rows {
		row := &c.Rows[i]
		if !row.Has(c.By) {
			continue
		}
		program := row.Text(result.Program)
		name, whole := c.subjectOf(row)
		at, seen := index[[2]string{program, name}]
		if !seen {
			at, index[[2]string{program, name}] = len(s.Subjects), len(s.Subjects)
			s.Subjects = append(s.Subjects, Subject{name, whole, make([]*result.Row, len(c.Rivals)), program})
		}
		s.Subjects[at].Rows[rivals[c.value(row, c.By)]] = row
	}
	for _, subject := range s.Subjects {
		if subject.isIdle() {
			s.idle++
		}
	}
	return s
}
