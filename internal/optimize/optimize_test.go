package optimize_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
)

func TestTheSearchIsTheDefaultOnlyForAZen(t *testing.T) {
	calibrated := func(preset string) string {
		text, err := cpu.Text(preset)
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "mine.toml")
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(text, "pages = 2000", "pages = 900", 1)), 0o644))
		return path
	}
	for processor, want := range map[string]string{
		"zen3": optimize.Searched, "zen5": optimize.Searched, calibrated("zen4"): optimize.Searched,
		"skylake": optimize.LikeBolt, "golden-cove": optimize.LikeBolt, calibrated("golden-cove"): optimize.LikeBolt,
	} {
		sweep, err := new(setting.Sweep).With(result.CPU, processor)
		require.NoError(t, err)
		assert.Equal(t, want, optimize.DefaultLayout(sweep), processor)
	}
}
