// Package figure draws a comparison for one column of a paper.
//
// A figure is made in three steps: a chart holds the values, it lays them out
// as a drawing of shapes and text, and the drawing is written in a format.
// Colour never carries a meaning alone.
package figure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
)

// A Figure is a chart that is ready to be drawn.
type Figure struct {
	Name    string // a file stem, distinct among the figures of a comparison
	Caption string // plain text, not escaped
	chart   interface{ draw(*drawing) }
}

// All returns the figures that the data allows, and a note of each that it does not. It draws nothing.
func All(c *report.Comparison) (figures []Figure, notes []string) {
	for i := range c.Sections {
		figures = append(figures, cycleFigures(c, &c.Sections[i])...)
		for _, metric := range c.Metrics {
			bars := barFigures(c, &c.Sections[i], metric)
			if figures = slices.Concat(figures, bars, copyFigures(c, &c.Sections[i], metric)); bars == nil {
				notes = append(notes, report.With("No figure of "+metric.Heading(), c.Sections[i].Title)+": no program has it both for "+c.Name(0)+" and for a rival.")
			}
		}
	}
	sizes, missing := sizeFigures(c)
	figures, notes = append(figures, sizes...), append(notes, missing...)
	taken, repeats := map[string]bool{}, map[string]int{}
	for i := range figures {
		name := figures[i].Name
		for first := strings.ToLower(name); taken[strings.ToLower(name)]; { // some file systems ignore case
			repeats[first]++
			name = fmt.Sprintf("%s-%d", figures[i].Name, repeats[first]+1)
		}
		figures[i].Name, taken[strings.ToLower(name)] = name, true
	}
	return figures, notes
}

// Render returns the figure as "svg", "pdf" or "png".
func (f Figure) Render(format string) ([]byte, error) {
	write, known := writers[format]
	if !known {
		return nil, fmt.Errorf("figure format: want svg, pdf or png, not %q", format)
	}
	if f.chart == nil {
		return nil, fmt.Errorf("figure %q has no data", f.Name)
	}
	d := &drawing{viewerHasFonts: format == "svg"}
	f.chart.draw(d)
	return write(d)
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// stem joins words to a name that is safe for files, URLs and \includegraphics.
func stem(words ...string) string {
	const longest = 100
	name := strings.ReplaceAll(strings.Join(words, "-"), result.ICache.String()+"=", "")
	name = unsafeInName.ReplaceAllString(name, "-")
	return strings.Trim(name[:min(len(name), longest)], "-")
}

func caption(sentences []string) string { return printable(strings.Join(sentences, " ")) }

// someOf lists a few names, and counts the others.
func someOf(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("and %d more", len(names)-most+1))
	}
	return strings.Join(names, ", ")
}
