package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// step makes the file target. With -resume it keeps one that was made from the same words and the same files' contents.
func (r *round) step(target string, words, files []string, work func() error) error {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", words)
	for _, file := range files {
		if file == "" {
			continue
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		fmt.Fprintf(hash, "%x", sha256.Sum256(content))
	}
	stamp, key := target+".done", fmt.Sprintf("%x\n", hash.Sum(nil))
	if old, _ := os.ReadFile(stamp); r.options.resume && string(old) == key {
		if _, err := os.Stat(target); err == nil {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if err := os.RemoveAll(stamp); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(key), 0o666)
}
