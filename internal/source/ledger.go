package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"sync"
)

// A Ledger keeps the SHA-256 of each file as it was read, so that a manifest
// names the bytes that were measured. The nil Ledger keeps nothing.
type Ledger struct {
	mutex   sync.Mutex
	sums    map[string]string // by name: the first reading
	changed map[string]bool   // a later reading differed
}

// absent is the sum of a file that does not exist.
const absent = "absent"

// NewLedger returns an empty ledger.
func NewLedger() *Ledger { return &Ledger{sums: map[string]string{}, changed: map[string]bool{}} }

func (l *Ledger) note(name, sum string) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if first, seen := l.sums[name]; !seen {
		l.sums[name] = sum
	} else if first != sum {
		l.changed[name] = true
	}
}

func (l *Ledger) lookUp(name string) (sum string, changed bool) {
	if l == nil {
		return "", false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.sums[name], l.changed[name]
}

// Sum returns the hash of what was read, reading the file now if need be. It is
// empty for a file that does not exist. A pipe that is still unread has none.
func (f File) Sum() (sum string, known bool) {
	if sum, _ = f.Ledger.lookUp(f.Name); sum == "" {
		f.Reread()
		sum, _ = f.Ledger.lookUp(f.Name)
	}
	if sum == absent {
		return "", true
	}
	return sum, sum != ""
}

// Reread notes the file as it is now. It serves files that others read by their path.
func (f File) Reread() {
	if f.Ledger != nil && (f.IsRegular() || !f.Exists()) {
		if r, err := f.Open(); err == nil {
			r.Close()
		}
	}
}

// CheckUnchanged reports a file of which two readings differed.
func CheckUnchanged(files []File) error {
	for _, f := range files {
		if f.isStreamed { // a run reads it by its path
			f.Reread()
		}
		if _, changed := f.Ledger.lookUp(f.Name); changed {
			return fmt.Errorf("%s: the file changed while the study ran", f.Name)
		}
	}
	return nil
}

// ExecutableSum returns the hash of the running program, or "" if that cannot be read.
var ExecutableSum = sync.OnceValue(func() string {
	// On Linux this is the running file, even if a rebuild has replaced it since.
	path := "/proc/self/exe"
	if _, err := os.Stat(path); err != nil {
		path, _ = os.Executable()
	}
	sum, _ := File{Name: path, Ledger: NewLedger()}.Sum()
	return sum
})

func (l *Ledger) watch(name string, r io.ReadCloser, regular bool) io.ReadCloser {
	if l == nil {
		return r
	}
	return &watched{r: r, ledger: l, name: name, regular: regular, hash: sha256.New()}
}

// A watched file is hashed as it is read, and noted at its end.
type watched struct {
	r       io.ReadCloser
	ledger  *Ledger
	name    string
	regular bool
	hash    hash.Hash
}

func (w *watched) Read(data []byte) (int, error) {
	n, err := w.r.Read(data)
	if w.hash.Write(data[:n]); errors.Is(err, io.EOF) {
		w.ledger.note(w.name, hex.EncodeToString(w.hash.Sum(nil)))
	}
	return n, err
}

func (w *watched) Close() error {
	if w.regular { // a pipe may never end
		_, _ = io.Copy(io.Discard, w) // a file that cannot be read has no sum
	}
	return w.r.Close()
}
