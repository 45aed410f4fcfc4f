package report

import (
	"io"
	"regexp"
	"strings"

	"github.com/tracesched/tracesched/internal/report/lists"
)

var markdownSyntax = regexp.MustCompile("[\\\\`*_~$|<>&\\[\\]#!]")

func markdownText(text string) string {
	return markdownSyntax.ReplaceAllString(Printable(text), `\$0`)
}

// WriteMarkdown writes a table for each metric, in GitHub's dialect.
func WriteMarkdown(w io.Writer, c *Comparison) error {
	var page strings.Builder
	line := func(cells []string) { page.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	paragraph := func(sentences []string) {
		if len(sentences) > 0 {
			page.WriteString("\n" + markdownText(strings.Join(sentences, " ")) + "\n")
		}
	}
	for i, sheet := range c.Sheets() {
		if i > 0 {
			page.WriteString("\n")
		}
		page.WriteString("### " + markdownText(sheet.Title) + "\n\n")
		line(lists.Map(sheet.Header, markdownText))
		page.WriteString("|---|" + strings.Repeat("--:|", len(sheet.Header)-1) + "\n")
		for _, row := range append(sheet.Rows, sheet.Totals...) {
			line(cellTexts(row, markdownText, "**", "**"))
		}
		paragraph(sheet.Notes)
	}
	paragraph(c.SheetNotes(c.Metrics...))
	_, err := io.WriteString(w, page.String())
	return err
}

// cellTexts escapes a row, and puts its best cells between two marks.
func cellTexts(row []Cell, escape func(string) string, before, after string) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		if texts[i] = escape(cell.Text); cell.Best {
			texts[i] = before + texts[i] + after
		}
	}
	return texts
}
