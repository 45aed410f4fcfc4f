package wasi

import (
	"maps"
	"slices"
)

// The modules that a guest may import from.
const (
	Preview1 = "wasi_snapshot_preview1"
	Unstable = "wasi_unstable"
)

const unstablePrefix = "unstable."

// unstableCalls are those that the older version numbers or lays out otherwise.
var unstableCalls = map[string]call{
	unstablePrefix + "fd_seek": {"iIii", onNode(errIllegalSeek, func(s *System, d *descriptor, m memory, a arguments) error {
		if a[2] <= fromEnd {
			a[2] = [...]uint64{fromHere, fromEnd, fromStart}[a[2]]
		}
		return seek(s, d, m, a)
	})},
	unstablePrefix + "fd_filestat_get":   {"ii", fileStatus(withShortLinks)},
	unstablePrefix + "path_filestat_get": {"iiiii", pathStatus(withShortLinks)},
	// A subscription to a clock has 8 more bytes before the clock's number.
	unstablePrefix + "poll_oneoff": {"iiii", poll(8)},
}

// withShortLinks gives the count of links 32 bits, in the word of the file's type.
func withShortLinks(status []byte) []byte {
	copy(status[20:24], status[24:])
	return slices.Delete(status, 24, 32)
}

// UnstableNames returns, sorted, the names of the calls that only a guest of [Unstable] makes.
func UnstableNames() []string { return slices.Sorted(maps.Keys(unstableCalls)) }

// CallOf returns the name of the call that serves an import from one of the modules.
func CallOf(module, name string) string {
	if _, differs := unstableCalls[unstablePrefix+name]; differs && module == Unstable {
		return unstablePrefix + name
	}
	return name
}
