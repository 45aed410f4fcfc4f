package profile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFitFollowsNamesAndEdges(t *testing.T) {
	p, want := mustRead(t, sample)
	first, second, _ := strings.Cut(sample, "\n")
	first = strings.NewReplacer(`[0,2,10],[0,1,90]`, `[0,1,90],[0,2,10]`, `"size":20`, `"size":24`, "top", "start").Replace(first)
	saved, counts := mustRead(t, second+first)
	got, err := Fit(p, saved, counts)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	got[0].Blocks[0]++
	assert.EqualValues(t, 100, counts[1].Blocks[0], "the saved counts are not shared")
	_, err = Fit(p, saved, nil)
	assert.ErrorContains(t, err, "counts for 0 functions")
}

func TestFitRefusesStaleProfiles(t *testing.T) {
	p, _ := mustRead(t, sample)
	for _, c := range []struct{ old, new, want string }{
		{`"name":"g"`, `"name":"h"`, `function "g" is in the program, but not in the profile`},
		{`{"name":"g"`, withEdges("") + "\n" + `{"name":"g"`, `function "f" is in the profile, but not in the program`},
		{`"count":90}]`, `"count":90},{"size":4,"count":0}]`, `function "g": it has 1 blocks in the program, but 2 in the profile`},
		{`[1,2,89]`, `[2,1,89]`, `function "f<é>": edge 1 -> 2 is in the program, but not in the profile`},
		{`"edges":[]`, `"edges":[[0,0,0]]`, `function "g": edge 0 -> 0 is in the profile, but not in the program`},
		{`,[1,3,1]`, ``, `function "f<é>": unwind 1 -> 3 is in the program, but not in the profile`},
	} {
		saved, counts := mustRead(t, strings.Replace(sample, c.old, c.new, 1))
		_, err := Fit(p, saved, counts)
		assert.EqualError(t, err, "stale profile: "+c.want)
	}
}
