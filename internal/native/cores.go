package native

import (
	"fmt"
	"os"
	"strings"
	"sync"
)

// largeCores lists the performance cores of a hybrid Intel processor, as in "0-11,16". Other machines have none.
var largeCores = sync.OnceValue(func() string {
	list, _ := os.ReadFile("/sys/devices/cpu_core/cpus")
	return strings.TrimSpace(string(list))
})

// timingCore returns the last allowed core that is large, since -cpu=host models such a one, or else the last.
func timingCore(allowed []int, large string) (core int, isSmall bool) {
	core = -1
	for span := range strings.SplitSeq(large, ",") {
		var first, last int
		n, _ := fmt.Sscanf(span, "%d-%d", &first, &last)
		for _, c := range allowed {
			if n > 0 && first <= c && c <= max(first, last) {
				core = max(core, c)
			}
		}
	}
	if core < 0 {
		return allowed[len(allowed)-1], large != ""
	}
	return core, false
}
