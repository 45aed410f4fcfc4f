package cost_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
)

func ExampleCache() {
	cache, err := cost.NewCache(cost.Geometry{Size: 1024, Ways: 2, Line: 64})
	if err != nil {
		panic(err)
	}
	// Addresses 512 bytes apart share a set, which has room for two of them.
	for _, addr := range []uint64{0, 512, 4, 1024, 8, 516} {
		fmt.Println(addr, cache.Fetch(addr, 4))
	}
	fmt.Println(cache.Misses, "misses in", cache.Accesses, "accesses")
	// Output:
	// 0 true
	// 512 true
	// 4 false
	// 1024 true
	// 8 false
	// 516 true
	// 4 misses in 6 accesses
}

func TestAnInstructionAcrossTwoLinesMissesOnce(t *testing.T) {
	cache, err := cost.NewCache(cost.Geometry{Size: 256, Ways: 1, Line: 64})
	require.NoError(t, err)
	assert.True(t, cache.Fetch(62, 4))
	assert.False(t, cache.Fetch(0, 4))
	assert.False(t, cache.Fetch(64, 4))
	assert.True(t, cache.Fetch(126, 4))
	assert.True(t, cache.Fetch(math.MaxUint64-1, 4), "at the top of the address space")
	assert.EqualValues(t, 3, cache.Misses)
}

func TestParseGeometry(t *testing.T) {
	g, err := cost.ParseGeometry("48kb: 4 :64")
	require.NoError(t, err)
	assert.Equal(t, cost.Geometry{Size: 48 << 10, Ways: 4, Line: 64}, g)
	assert.Equal(t, 192, g.Sets())
	assert.Equal(t, "48K:4:64", g.String())

	for text, want := range map[string]string{
		"32K:8": "want SIZE:WAYS:LINE", "32K:x:64": "whole numbers", "-1:1:64": "whole numbers",
		"32K:8:48": "power of two", "32K:8:0": "power of two", "32K:8:2": "at least 4",
		"32K:0:64": "ways must be between", "1M:8192:64": "ways must be between",
		"0:1:64": "positive multiple", "32K:3:64": "positive multiple", "100:1:64": "positive multiple",
		"8G:8:64": "more than 4194304 lines",
	} {
		_, err := cost.ParseGeometry(text)
		assert.ErrorContains(t, err, want, text)
	}
	_, err = cost.NewCache(cost.Geometry{})
	assert.Error(t, err)
}

func FuzzParseGeometry(f *testing.F) {
	f.Add("32K:8:64")
	f.Fuzz(func(t *testing.T, text string) {
		if g, err := cost.ParseGeometry(text); err == nil {
			require.Equal(t, g.Size, g.Sets()*g.Ways*g.Line)
			again, err := cost.ParseGeometry(g.String())
			require.NoError(t, err)
			require.Equal(t, g, again)
		}
	})
}
