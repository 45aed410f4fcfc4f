package bytesize

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "64": 64, "64B": 64, "32K": 32768, "32kb": 32768, " 32 KiB ": 32768, "010": 10,
		"3m": 3 << 20, "4GiB": 4 << 30, "8589934591G": math.MaxInt64 - (1<<30 - 1),
	} {
		got, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "K", "-1", "1.5K", "1,024", "1T", "4iB", "0x10", "8589934592G", "9223372036854775808"} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, "is not a size", text)
	}
}

func TestFormat(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 1000: "1000", 1024: "1K", 1536: "1536", 1536 << 10: "1536K", 2 << 20: "2M", 1 << 40: "1024G"} {
		assert.Equal(t, want, Format(n))
	}
}

func FuzzParse(f *testing.F) {
	f.Add("32KiB")
	f.Add("9223372036854775807")
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := Parse(text); err == nil {
			again, err := Parse(Format(n))
			require.NoError(t, err)
			require.Equal(t, n, again)
		}
	})
}
