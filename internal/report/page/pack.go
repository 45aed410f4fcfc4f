package page

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"strconv"
)

// packed is JSON, compressed with gzip and written in base64. The script unpacks only what is chosen.
type packed string

func pack[T overview | function](data T) packed {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_ = json.NewEncoder(w).Encode(data) // it holds only text and whole numbers, and goes to memory
	_ = w.Close()
	return packed(base64.StdEncoding.EncodeToString(zipped.Bytes()))
}

// A count is written as a string where a JavaScript number would round it.
type count int64

func (c count) MarshalJSON() ([]byte, error) {
	text := strconv.FormatInt(int64(c), 10)
	if c >= 1<<53 {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}
