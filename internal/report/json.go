package report

import (
	"encoding/json"
	"io"
	"math"

	"github.com/tracesched/tracesched/internal/result"
)

type jsonReport struct {
	By         string                       `json:"by"`
	Baseline   string                       `json:"baseline"`
	Notes      []string                     `json:"notes"`
	Rows       []map[string]json.RawMessage `json:"rows"`
	Statistics []jsonSummary                `json:"statistics"`
}

type jsonSummary struct {
	Settings map[string]json.RawMessage `json:"settings"`
	Metric   string                     `json:"metric"`
	Mean     *float64                   `json:"geometric_mean"`
	Low      *float64                   `json:"low"`
	High     *float64                   `json:"high"`
	Wins     int                        `json:"wins"`
	Ties     int                        `json:"ties"`
	Losses   int                        `json:"losses"`
	Zeros    int                        `json:"one_sided_zeros"`
	LeftOut  int                        `json:"without_pair"`
	P        *float64                   `json:"p"`
	Margin   *float64                   `json:"clock_margin,omitempty"`
}

// WriteJSON writes the rows, with null for what does not apply, and the statistics of each metric.
func WriteJSON(w io.Writer, c *Comparison) error {
	out := jsonReport{By: c.By.String(), Baseline: c.Baseline, Notes: c.Notes(), Statistics: []jsonSummary{}}
	columns := c.written()
	for i := range c.Rows {
		out.Rows = append(out.Rows, jsonObject(&c.Rows[i], columns))
	}
	for i := range c.Sections {
		s := &c.Sections[i]
		for _, note := range c.Omissions(s, c.Metrics...) {
			if s.Title != "" {
				note = "With " + s.Title + ": " + note
			}
			out.Notes = append(out.Notes, note)
		}
		for rival, name := range c.Rivals {
			settings := s.settings.Clone()
			settings.SetText(c.By, name)
			for _, metric := range c.Metrics {
				summary := s.Summarize(rival, metric)
				mean, hasMean := summary.Mean()
				low, high, hasInterval := summary.Interval()
				p, hasP := summary.P()
				out.Statistics = append(out.Statistics, jsonSummary{
					jsonObject(&settings, append([]*result.Column{c.By}, c.swept...)), metric.String(),
					optional(mean, hasMean), optional(low, hasInterval), optional(high, hasInterval),
					summary.Wins, summary.Ties, summary.Losses, summary.Zeros, len(s.Subjects) - summary.Pairs(), optional(p, hasP),
					optional(summary.Margin()),
				})
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

// optional rounds away the last bits, in which logarithms differ between machines.
func optional(x float64, ok bool) *float64 {
	if !ok || math.IsInf(x, 0) {
		return nil
	}
	return new(result.Rounded(x))
}

func jsonObject(row *result.Row, columns []*result.Column) map[string]json.RawMessage {
	object := make(map[string]json.RawMessage, len(columns))
	for _, c := range columns {
		value := json.RawMessage(row.Text(c))
		if len(value) == 0 {
			value = nil
		} else if !isLiteral(c) {
			value, _ = json.Marshal(row.Text(c)) // any string can be written
		}
		object[c.String()] = value
	}
	return object
}

func isLiteral(c *result.Column) bool {
	return c.Type == result.Whole || c.Type == result.Real || c.Type == result.Bool
}
