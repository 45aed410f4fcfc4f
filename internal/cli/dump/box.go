package dump

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tracesched/tracesched/ir"
)

// A row is a line of a box: a place on its left, a text inside, and a note on its right.
type row struct{ place, text, note string }

func (s slot) row() row {
	if s.words == 1 {
		return row{place(s.offset), s.label, s.note}
	}
	return row{place(s.offset) + ".." + place(s.offset-(s.words-1)*ir.WordSize), fmt.Sprintf("%s (%d words)", s.label, s.words), s.note}
}

func place(offset int64) string { return fmt.Sprintf("fp%+d", offset) }

// Boxes are at least this wide, so that most line up with one another.
const (
	minPlaceWidth = 12
	minTextWidth  = 30
)

func writeBox(w io.Writer, rows []row) {
	if len(rows) == 0 {
		return
	}
	placeWidth, textWidth := minPlaceWidth, minTextWidth
	for _, r := range rows {
		placeWidth, textWidth = max(placeWidth, len(r.place)), max(textWidth, utf8.RuneCountInString(r.text))
	}
	edge := fmt.Sprintf("  %*s +%s+", placeWidth, "", strings.Repeat("-", textWidth+2))
	fmt.Fprintln(w, edge)
	for _, r := range rows {
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  %*s | %-*s | %s", placeWidth, r.place, textWidth, r.text, r.note), " "))
	}
	fmt.Fprintln(w, edge)
}

// writeList writes a heading and its first few items, or nothing if there are none.
func writeList(w io.Writer, heading string, items []string) {
	const most = 24
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	if len(items) > 0 {
		fmt.Fprintf(w, "  %s: %s\n", heading, strings.Join(items, ", "))
	}
}
