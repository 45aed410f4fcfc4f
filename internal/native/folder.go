package native

import (
	"fmt"
	"os"
	"path/filepath"
)

const folderMark = ".tracesched-round"

// Claim makes a folder the round's own. A round removes and replaces files
// there, so it takes only one that is new, empty or claimed before.
func Claim(folder string) error {
	mark := filepath.Join(folder, folderMark)
	if exists(mark) {
		return nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s holds files, such as %s, and has no %s to show that a round made them (an earlier release wrote none): name a new folder",
			folder, entries[0].Name(), folderMark)
	}
	return os.WriteFile(mark, []byte("experiment native may remove or replace any file in this folder.\n"), 0o666)
}
