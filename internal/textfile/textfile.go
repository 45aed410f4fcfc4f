// Package textfile reads text as editors save it.
package textfile

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll returns all the text, or an error as soon as it passes limit bytes.
func ReadAll(r io.Reader, limit int64) (string, error) {
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(NewReader(r), limit+1))
	if n > limit {
		return "", fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	return text.String(), err
}
