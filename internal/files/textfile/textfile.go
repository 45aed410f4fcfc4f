// Package textfile reads text as editors save it.
package textfile

import (
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll returns all the text, or an error as soon as it passes limit bytes.
func ReadAll(r io.Reader, limit int64) (string, error) {
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			return "", tooLarge
		}
	}
	text, err := io.ReadAll(io.LimitReader(NewReader(r), limit+1))
	if int64(len(text)) > limit {
		return "", tooLarge
	}
	return string(text), err
}
