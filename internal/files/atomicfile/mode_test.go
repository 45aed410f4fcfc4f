//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestModes(t *testing.T) {
	const absent = 0
	for name, c := range map[string]struct {
		create        func(string) (*Draft, error)
		umask         int
		before, after fs.FileMode
	}{
		"a new file follows the umask":     {Create, 0o027, absent, 0o640},
		"a shared file stays shared":       {Create, 0o077, 0o664, 0o664},
		"a script stays executable":        {Create, 0o022, 0o775, 0o775},
		"a new private file":               {CreatePrivate, 0, absent, 0o600},
		"a private file over a shared one": {CreatePrivate, 0o022, 0o666, 0o600},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if c.before != absent {
				require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
				require.NoError(t, os.Chmod(path, c.before))
			}
			defer syscall.Umask(syscall.Umask(c.umask))
			draft, err := c.create(path)
			require.NoError(t, err)
			require.NoError(t, draft.Commit())
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Equal(t, c.after, info.Mode().Perm())
		})
	}
}
