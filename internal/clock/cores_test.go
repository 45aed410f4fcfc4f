package clock

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHybridProcessorIsTimedOnALargeCore(t *testing.T) {
	for _, test := range []struct {
		allowed []int
		large   string
		core    int
		isSmall bool
	}{
		{[]int{0, 1, 2, 3}, "", 3, false},
		{[]int{0, 1, 2, 3, 4, 5}, "0-3", 3, false},
		{[]int{0, 1, 2, 3, 4, 5}, "0-1,4", 4, false},
		{[]int{1, 5}, "0-3", 1, false},
		{[]int{4, 5}, "0-3", 5, true},
	} {
		core, isSmall := timingCore(test.allowed, test.large)
		assert.Equal(t, test.core, core, test)
		assert.Equal(t, test.isSmall, isSmall, test)
	}
}
