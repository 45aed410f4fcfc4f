// Package page writes a comparison as one self-contained HTML page: its
// answer, an explorer that maps each program and draws each hot function's graph
// beside its layouts, and its tables and figures.
//
// Every count is made here, by package cost. The script draws, from the page's
// address alone, and unpacks a function's data when that function is chosen.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/figure"
	"github.com/tracesched/tracesched/internal/result"
)

//go:embed assets
var assets embed.FS

// contents is what the template shows.
type contents struct {
	Policy             string
	Style              template.CSS
	Script             template.JS
	Failures, Warnings []string
	Answers            []answer
	Tables             []table
	Notes              []string
	Figures            []picture
	Explorer           *explorer
	Programs           []program
}

// scripts are joined into one module, in this order.
var scripts = []string{
	"draw.js", "layers.js", "plan.js", "graph.js", "layout.js", "data.js", "tables.js", "changes.js", "map.js",
	"keys.js", "choice.js", "light.js", "explorer.js", "address.js",
}

type picture struct {
	Caption string
	Source  template.URL
}

// Write writes the page. With no descriptions from [Describe], it has no explorer.
func Write(w io.Writer, c *report.Comparison, descriptions [][]byte) error {
	style, script := join("page.css"), join(scripts...)
	page := contents{
		Policy: fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script)),
		Style:  template.CSS(style), Script: template.JS(script),
		Notes:    slices.DeleteFunc(c.SheetNotes(c.Metrics...), func(note string) bool { return note == report.BoldNote }),
		Failures: failures(c),
	}
	x, err := newExplorer(c, descriptions)
	if err != nil {
		return err
	}
	page.Explorer, page.Programs = x, x.programs
	page.Answers, page.Tables = summarize(*c, x)
	for _, p := range x.programs {
		if warning := c.Label(p.Name) + ": " + p.Warning; p.Warning != "" && !slices.Contains(page.Warnings, warning) {
			page.Warnings = append(page.Warnings, warning)
		}
	}
	figures, notes := figure.All(c)
	page.Notes = append(page.Notes, notes...)
	for _, f := range figures {
		svg, err := f.Render("svg")
		if err != nil {
			return fmt.Errorf("figure %s: %w", f.Name, err)
		}
		// As an image, a figure shares no ids or styles with the page.
		page.Figures = append(page.Figures, picture{f.Caption, template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))})
	}
	return template.Must(template.New("page").Parse(join("page.html"))).Execute(w, page)
}

// failures gives each cause once, with the program that it stopped.
func failures(c *report.Comparison) (causes []string) {
	seen := map[string]bool{}
	for i := range c.Rows {
		row := &c.Rows[i]
		cause := row.Text(result.Status)
		if !strings.Contains(cause, row.Text(result.Program)) {
			cause = row.Text(result.Program) + ": " + cause
		}
		if row.Failed() && !seen[cause] {
			causes, seen[cause] = append(causes, cause), true
		}
	}
	return causes
}

// join concatenates assets. A browser hashes text with LF for CRLF, which a checkout may have put in.
func join(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		text.Write(data)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

// hash names an inline script or style in a Content-Security-Policy.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
