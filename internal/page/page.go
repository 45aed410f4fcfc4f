// Package page writes a comparison as one self-contained HTML page.
package page

import (
	"html/template"
	"io"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/study"
)

var page = template.Must(template.New("page").Parse(`<!doctype html><meta charset="utf-8">{{range .}}<h2>{{.Title}}</h2><table><tr>{{range .Header}}<th>{{.}}{{end}}{{range .Rows}}<tr>{{range .}}<td>{{.Text}}{{end}}{{end}}</table>{{end}}`))

// Write writes the page.
func Write(w io.Writer, c *report.Comparison, details []study.Detail) error {
	return page.Execute(w, c.Sheets())
}
