package locality_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

// oddProfile is a .jsonl text whose counts, sizes, pads and calls obey the format and nothing else.
func oddProfile(seed uint64) string {
	r := graphgen.Rand(seed)
	count := func() int64 { return []int64{0, 0, 0, 1, 7, 1000, 1 << 55}[r.IntN(7)] }
	list := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ",")
	}
	var text strings.Builder
	for f := range 1 + r.IntN(5) {
		n := 1 + r.IntN(8)
		fmt.Fprintf(&text, `{"name":"f%d","blocks":[%s],"edges":[%s],"calls":[%s]}`+"\n", f,
			list(n, func(b int) string {
				return fmt.Sprintf(`{"size":%d,"count":%d,"pad":%t,"indirect":%t}`, []int{0, 1, 8, 30, 200}[r.IntN(5)], count(), b > 0 && r.IntN(6) == 0, r.IntN(8) == 0)
			}),
			list(r.IntN(2*n), func(int) string { return fmt.Sprintf("[%d,%d,%d]", r.IntN(n), r.IntN(n), count()) }),
			list(r.IntN(4), func(int) string { return fmt.Sprintf(`[%d,"f%d",%d]`, r.IntN(n), r.IntN(6), count()) }))
	}
	return text.String()
}

func TestOddProfilesAndCachesGiveValidLayouts(t *testing.T) {
	caches := []cost.Geometry{{Size: 4, Ways: 1, Line: 4}, {Size: 96, Ways: 1, Line: 32}, {Size: 128, Ways: 16, Line: 4}, {Size: 128, Ways: 8, Line: 16}, {Size: 1 << 20, Ways: 2, Line: 1 << 17}}
	for seed := range uint64(200) {
		text := oddProfile(seed)
		p, counts, err := profile.Read("odd.jsonl", strings.NewReader(text))
		require.NoError(t, err, text)
		spec, err := sched.Locality().With(fmt.Sprint("cold=", seed%4 > 0))
		require.NoError(t, err)
		_, err = spec.Layout(sched.ProgramInput{Program: p, Profile: counts, Cache: caches[seed%5], Seed: seed})
		require.NoError(t, err, "seed %d\n%s", seed, text)
	}
}
