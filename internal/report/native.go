package report

import "strings"

// What the train and ref columns say of a binary's counts.
const (
	Estimates   = "clang's estimates"
	ExactCounts = "exact counts from " // before the name of callgrind's file
)

// describeNative tells estimates from exact counts, for a row that measured a binary.
func describeNative(train, ref string) (text string, ok bool) {
	if ref == Estimates {
		ref += " (not counts of a run)"
	} else if !strings.HasPrefix(ref, ExactCounts) {
		return "", false
	}
	if train == ref || train == Estimates {
		return ref + " serve for both training and measuring", true
	}
	return "trained on " + train + ", measured on " + ref, true
}
