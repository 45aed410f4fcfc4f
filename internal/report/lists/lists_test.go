package lists

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMap(t *testing.T) {
	assert.Equal(t, []string{"3", "1"}, Map([]int{3, 1}, strconv.Itoa))
	assert.Equal(t, []string{}, Map(nil, strconv.Itoa), "the page's script needs [], not null")
}

func TestGroupByKeepsTheOrder(t *testing.T) {
	assert.Equal(t, [][]int{{12, 2}, {21, 1, 11}, {5}}, GroupBy([]int{12, 21, 1, 5, 2, 11}, func(n int) int { return n % 10 }))
}
