package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

const (
	pageWidth = 100
	// The least room for a scheduler's name, and the most that a metric usually takes.
	schedWidth, metricWidth = 12, 16
)

// WriteTable writes the comparison for a terminal.
func WriteTable(w io.Writer, c *Comparison) error {
	t := textTable{nameWidth: max(schedWidth, pageWidth-len("  ")-metricWidth*len(c.Metrics))}
	for _, note := range c.Notes() {
		t.paragraph("", note)
	}
	for i := range c.Sections {
		section := &c.Sections[i]
		if t.paragraph("", ""); section.Title != "" {
			t.paragraph("", "With "+section.Title+":")
		}
		t.row("", lists.Map(c.Metrics, (*result.Column).Heading))
		for _, subject := range section.Subjects {
			t.subject(c, subject)
		}
		t.means(c, section)
	}
	return t.render(w)
}

// A textTable is rows in columns, with lines of full width between them.
type textTable struct {
	nameWidth int // a longer name gets a line of its own
	rows      [][]string
	lines     []string // each line of the page; rowMark stands for the next row
}

const rowMark = "\x00"

func (t *textTable) row(name string, cells []string) {
	if len(name) > len("  ")+t.nameWidth {
		t.paragraph("  ", strings.TrimSpace(name))
		name = "  "
	}
	t.rows, t.lines = append(t.rows, append([]string{name}, cells...)), append(t.lines, rowMark)
}

func (t *textTable) paragraph(indent, text string) {
	rest := []rune(indent + Printable(text))
	for len(rest) > pageWidth {
		cut := pageWidth
		for i := pageWidth; i > pageWidth/2; i-- {
			if rest[i] == ' ' {
				cut = i
				break
			}
		}
		t.lines = append(t.lines, string(rest[:cut]))
		rest = rest[cut:]
		if len(rest) < 4*pageWidth { // indenting copies the rest
			rest = []rune(indent + "  " + strings.TrimLeft(string(rest), " "))
		}
	}
	t.lines = append(t.lines, string(rest))
}

func (t *textTable) subject(c *Comparison, s Subject) {
	t.paragraph("", s.Name)
	var failed []int
	for i, row := range s.Rows {
		if row.Failed() {
			failed = append(failed, i)
		}
		if !row.Succeeded() {
			continue
		}
		t.row("  "+Printable(c.Name(i)), lists.Map(c.Metrics, func(metric *result.Column) string { return cell(row, s.Rows[0], metric) }))
		if row.Text(result.Order) != "" {
			t.paragraph("    ", "order: "+row.Text(result.Order))
		}
	}
	cause := func(rival int) string { return s.Rows[rival].Text(result.Status) }
	for _, alike := range lists.GroupBy(failed, cause) {
		t.paragraph("  ", fmt.Sprintf("%s failed: %s", strings.Join(lists.Map(alike, c.Name), ", "), cause(alike[0])))
	}
}

func (t *textTable) means(c *Comparison, s *Section) {
	if !slices.ContainsFunc(s.Subjects, func(subject Subject) bool { return slices.ContainsFunc(subject.Rows, (*result.Row).Succeeded) }) {
		return
	}
	t.paragraph("", "")
	for _, note := range c.Omissions(s, c.Metrics...) {
		t.paragraph("", note)
	}
	t.statistics(c, s)
	t.paragraph("", "geometric mean against "+c.Name(0))
	for i := range c.Rivals {
		onlyGap := i == 0 && len(c.Rivals) > 1
		if onlyGap && !slices.Contains(c.Metrics, result.Gap) {
			continue
		}
		t.row("  "+Printable(c.Name(i)), lists.Map(c.Metrics, func(metric *result.Column) string {
			if onlyGap && metric != result.Gap {
				return ""
			}
			return s.Summarize(i, metric).figures().mean
		}))
	}
}

func (t *textTable) statistics(c *Comparison, s *Section) {
	width := schedWidth
	for i := 1; i < len(c.Rivals); i++ {
		width = min(max(width, len(c.Name(i))), pageWidth/2)
	}
	for _, metric := range c.tested {
		var lines []string
		for i := 1; i < len(c.Rivals) && metric != result.Gap; i++ {
			if summary := s.Summarize(i, metric); summary.Pairs() > 1 {
				f := summary.figures()
				lines = append(lines, fmt.Sprintf("%-*s %7s  %7s to %-7s %11s  p %s", width, c.Name(i), f.mean, f.low, f.high, f.record, f.p))
			}
		}
		if lines == nil {
			continue
		}
		t.paragraph("", fmt.Sprintf("%s: mean change, its 95%% interval, wins/ties/losses, Wilcoxon's test", metric.Heading()))
		for _, line := range lines {
			t.paragraph("  ", line)
		}
		t.paragraph("", "")
	}
}

func (t *textTable) render(w io.Writer) error {
	var grid strings.Builder
	table := tablewriter.NewTable(&grid,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{Global: tw.AlignRight, PerColumn: []tw.Align{tw.AlignLeft}}),
	)
	if err := cmp.Or(table.Bulk(t.rows), table.Render()); err != nil {
		return err
	}
	rows := strings.Split(grid.String(), "\n")
	var page strings.Builder
	for _, line := range t.lines {
		if line == rowMark {
			line, rows = rows[0], rows[1:]
		}
		page.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, page.String())
	return err
}
