package tiger

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// A comparison takes the product of two lengths, so both their number and the lengths are bounded.
const (
	maxMisspeltLetters = 100
	maxComparisons     = 10_000
)

// suggestion returns the end of a message that offers the first of the nearest candidates, or "" if none is near.
// A near name takes one edit, or at most one for every three letters. A swap of neighbours is one edit, and letter case is free.
func suggestion(name string, candidates iter.Seq[string]) string {
	letters := utf8.RuneCountInString(name)
	if letters > maxMisspeltLetters {
		return ""
	}
	edits := min(max(1, letters/3), letters-1) // a name with every letter changed is not near
	folded, nearest, compared := strings.ToLower(name), "", 0
	for candidate := range candidates {
		if longer := utf8.RuneCountInString(candidate) - letters; max(longer, -longer) > edits {
			continue
		}
		if distance := edlib.OSADamerauLevenshteinDistance(folded, strings.ToLower(candidate)); distance <= edits {
			nearest, edits = candidate, distance-1
		}
		if compared++; compared == maxComparisons {
			break
		}
	}
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}
