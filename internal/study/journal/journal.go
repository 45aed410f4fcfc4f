// Package journal keeps finished work on disk, so that it survives any end of the process.
//
// A journal is a file of records that only grows. Each has its length and a
// checksum, so that one cut short by a crash or a full disk is seen and dropped.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"sync"
)

// A Key is the hash of all that a record's work depends on.
type Key = [sha256.Size]byte

// A Record is one piece of finished work.
type Record struct {
	Key  Key
	Data []byte
}

const (
	magic      = "tracesched journal 1\n"
	headerSize = 8 + 4 // the length of key and data, and their checksum
)

// A Journal may be used concurrently. The nil one keeps nothing.
type Journal struct {
	path    string
	earlier map[Key][]byte

	mutex  sync.Mutex
	file   *os.File // opened at the first record
	length int64    // of the part that is whole
	err    error
}

// Open prepares the journal at path, and writes nothing yet. Earlier records
// stay in the file, but only with resume are they found.
func Open(path string, resume bool) (*Journal, error) {
	j := &Journal{path: path, earlier: map[Key][]byte{}}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && bytes.HasPrefix([]byte(magic), data):
		return j, nil
	case err != nil:
		return nil, err
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, fmt.Errorf("%s: this is not a journal of finished work: move it away", path)
	}
	rest := data[len(magic):]
	for len(rest) >= headerSize {
		size, body := binary.LittleEndian.Uint64(rest), rest[headerSize:]
		if size < sha256.Size || size > uint64(len(body)) || crc32.ChecksumIEEE(body[:size]) != binary.LittleEndian.Uint32(rest[8:]) {
			break
		}
		if rest = body[size:]; resume {
			j.earlier[Key(body)] = body[sha256.Size:size]
		}
	}
	j.length = int64(len(data) - len(rest))
	return j, nil
}

// Find returns what an earlier process saved under a key.
func (j *Journal) Find(key Key) (data []byte, found bool) {
	if j != nil {
		data, found = j.earlier[key]
	}
	return data, found
}

// Add returns once the records are on the disk. After an error it writes nothing more.
func (j *Journal) Add(records ...Record) error {
	if j == nil || len(records) == 0 {
		return nil
	}
	var data []byte
	for _, r := range records {
		body := append(r.Key[:], r.Data...)
		data = binary.LittleEndian.AppendUint64(data, uint64(len(body)))
		data = append(binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(body)), body...)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.err == nil {
		j.err = j.write(data)
	}
	return j.err
}

func (j *Journal) write(data []byte) (err error) {
	if j.file == nil {
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
			return err
		}
		if err := j.file.Truncate(j.length); err != nil {
			return err
		}
	}
	if j.length == 0 {
		data = append([]byte(magic), data...)
	}
	if _, err := j.file.WriteAt(data, j.length); err != nil {
		return err
	}
	j.length += int64(len(data))
	return j.file.Sync()
}

// Close ends the writing.
func (j *Journal) Close() {
	if j == nil {
		return
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.err = fs.ErrClosed; j.file != nil {
		j.file.Close() // every record is synced already
	}
}

// Remove deletes the journal, once its work is kept elsewhere.
func (j *Journal) Remove() error {
	if j == nil {
		return nil
	}
	j.Close()
	if err := os.Remove(j.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
