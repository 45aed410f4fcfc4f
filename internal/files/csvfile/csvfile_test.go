package csvfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/files/csvfile"
)

func TestPlacesCountTitlesAndBrokenLines(t *testing.T) {
	table, err := csvfile.Open("t.csv", strings.NewReader("title\r\n\r\n Name ;Block Order\r\n\"a\r\nb\";1\r\n;\r\nc;2;;\r\n"), "name")
	require.NoError(t, err)
	assert.Equal(t, []string{"name", "block_order"}, table.Columns)
	var rows [][]string
	require.NoError(t, table.Each(func(place string, cells []string) error {
		rows = append(rows, append([]string{place}, cells...))
		return nil
	}))
	assert.Equal(t, [][]string{{"t.csv:4", "a\nb", "1"}, {"t.csv:7", "c", "2"}}, rows)
	assert.EqualError(t, table.Each(func(string, []string) error { return errors.New("no") }), "t.csv:4: no")
}

func TestGuard(t *testing.T) {
	for cell, want := range map[string]string{"": "", "a=b": "a=b", "'a": "'a", "=1": "'=1", "+1": "'+1", "-": "'-", "@a": "'@a", "\ta": "'\ta", "'=1": "''=1"} {
		assert.Equal(t, want, csvfile.Guard(cell))
		assert.Equal(t, cell, csvfile.Unguard(want))
	}
}
