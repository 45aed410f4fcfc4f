package report

// What the train and ref columns say of a binary's counts.
const (
	Estimates   = "clang's estimates"
	ExactCounts = "exact counts from " // before the name of callgrind's file
)
