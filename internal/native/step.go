package native

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/result"
)

// keyOf returns a text that differs if a word does, or the contents of a file.
func keyOf(words, files []string) (string, error) {
	key := fmt.Sprintf("%q", words)
	for _, file := range files {
		sum, err := hashFile(file)
		if err != nil {
			return "", err
		}
		key += " " + sum
	}
	return key, nil
}

// step makes the file target. With -resume it keeps one that was made from the same words and files.
func (r *round) step(target string, words, files []string, work func() error) error {
	key, err := keyOf(words, files)
	if err != nil {
		return err
	}
	stamp := stampOf(target)
	if old, _ := os.ReadFile(stamp); r.Resume && string(old) == key && exists(target) {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.RemoveAll(stamp)); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(key), 0o666)
}

func stampOf(target string) string { return target + ".done" }

// standsFor returns files that change with an input, which itself may be one that -before writes.
func (r *round) standsFor(in Input) []string {
	recording := r.builds[0].recording(in).Name
	return []string{recording, stampOf(recording)}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hashFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// store keeps a step's result. It may hold what the program printed, so it is private.
func store[T recorded | []result.Row](path string, value *T) error {
	var data bytes.Buffer
	return cmp.Or(gob.NewEncoder(&data).Encode(value), atomicfile.WriteWithMode(path, data.Bytes(), 0o600))
}

func load[T recorded | []result.Row](path string, value *T) error {
	data, err := os.ReadFile(path)
	*value = *new(T)
	return cmp.Or(err, gob.NewDecoder(bytes.NewReader(data)).Decode(value))
}

// writeExecutable makes a new file, with pages of its own.
func writeExecutable(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.RemoveAll(path), os.WriteFile(path, data, 0o777))
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeExecutable(to, data)
}
