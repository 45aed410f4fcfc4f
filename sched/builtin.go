package sched

// Builtin returns the schedulers that come with tracesched, in the order that
// tables show them.
func Builtin() []Scheduler {
	return []Scheduler{Source(), Greedy(), Appel(), Random(), Static(), Fisher(), PH(), Hot(), Loop(), ExtTSP(), Optimal(), Locality(), Superblock(), Frontend(), File(), Command()}
}
