// Experiment compares block schedulers on programs and profiles. Run it with
// -help for its forms and flags.
package main

import (
	"github.com/tracesched/tracesched"
	"github.com/tracesched/tracesched/sched"
)

func main() { tracesched.Main(sched.Builtin()...) }
