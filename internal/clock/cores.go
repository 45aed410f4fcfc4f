package clock

import (
	"fmt"
	"os"
	"regexp"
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

var processorFields = regexp.MustCompile(`(?s)cpu family\s*: (\d+)\s*model\s*: (\d+)\s*model name\s*: ([^\n]*)`)

// Processor names this machine's. A virtual machine may give only the brand, so the family and the model follow.
func Processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := processorFields.FindSubmatch(info); m != nil {
		name := fmt.Sprintf("%s (family %s, model %s)", m[3], m[1], m[2])
		if timesOnSmallCore() {
			name += ", small core"
		}
		return name
	}
	return "unknown"
}
