// Package cpu models a processor's front end, which is the part that layout moves.
//
// A [Processor] gives the sizes of the predictors, buffers, caches and TLBs, and
// what each event in them costs. Its model counts the events of a run, and adds
// up their cycles. The back end is one more such cost, the same for each instruction.
package cpu

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/tracesched/tracesched/cost/internal/lru"
	"github.com/tracesched/tracesched/internal/files/textfile"
)

// A Processor is the contents of a processor file. A structure with no entries is absent.
type Processor struct {
	Format  int    `toml:"format"` // the version of the file's format, 1
	About   string `toml:"about"`
	Checked string `toml:"checked"` // against which clock, if any

	Predictor   Predictor `toml:"predictor"`
	FastBTB     Table     `toml:"fast_btb"`
	BTB         Table     `toml:"btb"`
	FetchBytes  int       `toml:"fetch_bytes"`
	LineBytes   int       `toml:"line_bytes"`
	PageBytes   int       `toml:"page_bytes"`
	WindowBytes int       `toml:"window_bytes"` // of code, for each entry of the op cache
	OpCache     Table     `toml:"op_cache"`
	L1          Table     `toml:"l1"`
	L2          Table     `toml:"l2"`
	// RunAhead is how many fetch blocks after a redirect the prefetcher needs to hide a miss; 0 if it never does.
	RunAhead  int   `toml:"run_ahead"`
	ITLB      Table `toml:"itlb"`
	SecondTLB Table `toml:"second_tlb"`

	// Cycles has the cost of each event, by the name of its column.
	Cycles map[string]float64 `toml:"cycles"`

	name, path string
}

// A Table is a set-associative structure with LRU replacement.
type Table struct {
	Entries int `toml:"entries"`
	Ways    int `toml:"ways"`
}

func (t Table) isAbsent() bool { return t.Entries == 0 }

func (t Table) of(indexes []uint64) *lru.Table {
	return lru.NewTable(indexes, t.Entries/t.Ways, t.Ways)
}

// A Predictor foretells directions, indirect targets and returns.
type Predictor struct {
	// Kind is "tagged": counters by address, and tagged tables by ever longer
	// histories of taken branches. Or it is "cachegrind", for exactly that tool's.
	Kind        string `toml:"kind"`
	Counters    int    `toml:"counters"`
	Tagged      int    `toml:"tagged"`    // entries of each tagged table
	Histories   []int  `toml:"histories"` // in taken branches, for each
	Indirect    int    `toml:"indirect"`
	ReturnStack int    `toml:"return_stack"`
}

// String names the processor in a row. A file's name is followed by a hash of its sizes, and one of its costs.
func (p *Processor) String() string {
	if p == nil {
		return ""
	}
	return p.name
}

// Path returns the file that the processor was loaded from, or "" if there is none.
func (p *Processor) Path() string {
	if p == nil {
		return ""
	}
	return p.path
}

// CountsLike reports whether the processor that a row names has the same events, whatever their costs.
func (p *Processor) CountsLike(name string) bool {
	sizes, _ := p.hashes()
	if slices.Contains(Presets(), name) {
		preset, _ := Load(name) // it is built in
		theirs, _ := preset.hashes()
		return theirs == sizes
	}
	return strings.HasPrefix(name[strings.LastIndex(name, "@")+1:], sizes+".")
}

func (p *Processor) hashes() (sizes, costs string) {
	hash := func(part Processor) string {
		sum := sha256.New()
		_ = part.Write(sum) // neither can fail
		return fmt.Sprintf("%.4x", sum.Sum(nil))
	}
	figures := *p
	figures.About, figures.Checked, figures.Cycles = "", "", nil
	return hash(figures), hash(Processor{Cycles: p.Cycles})
}

//go:embed presets
var presets embed.FS

// Presets returns the names of the built-in processors.
func Presets() (names []string) {
	files, _ := fs.Glob(presets, "presets/*.toml") // the pattern is well formed
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".toml"))
	}
	return names
}

const maxFileBytes = 1 << 20

// Text returns the file of a preset, of "host", or at a path.
func Text(name string) (text string, err error) {
	if name == Host {
		name = hostName()
	}
	var file io.ReadCloser
	if slices.Contains(Presets(), name) {
		file, err = presets.Open("presets/" + name + ".toml")
	} else if file, err = os.Open(name); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("want a file, %s, or one of %s", Host, strings.Join(Presets(), ", "))
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	if text, err = textfile.ReadAll(file, maxFileBytes); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// Load reads a preset, "host", or a file.
func Load(name string) (*Processor, error) {
	if name == Host {
		name = hostName()
	}
	text, err := Text(name)
	if err != nil {
		return nil, err
	}
	p, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	if slices.Contains(Presets(), name) {
		p.name = name
	} else {
		p.path = name
	}
	return p, nil
}

// Parse reads the text of a processor file.
func Parse(name, text string) (*Processor, error) {
	p := &Processor{}
	meta, err := toml.Decode(text, p)
	if fault, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, fault.Position.Line, fault.Message)
	}
	if unknown := meta.Undecoded(); err == nil && len(unknown) > 0 {
		err = faultyKey{unknown[0].String(), "is unknown"}
	}
	if err = cmp.Or(err, p.Check()); err != nil {
		if fault, ok := errors.AsType[faultyKey](err); ok {
			name += fault.lineIn(text)
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	sizes, costs := p.hashes()
	p.name = fmt.Sprintf("%s@%s.%s", strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), sizes, costs)
	return p, nil
}

// Write writes a processor file.
func (p *Processor) Write(w io.Writer) error {
	encoder := toml.NewEncoder(w)
	encoder.Indent = ""
	return encoder.Encode(p)
}

// A faultyKey is a wrong entry of a file.
type faultyKey struct{ key, cause string }

func (f faultyKey) Error() string { return f.key + " " + f.cause }

// lineIn returns ":N" for the line that sets the key, or "" if none does.
func (f faultyKey) lineIn(text string) string {
	lines, at := strings.Split(text, "\n"), 0
	for part := range strings.SplitSeq(f.key, ".") {
		next := slices.IndexFunc(lines[at:], func(line string) bool {
			line, _, _ = strings.Cut(line, "#")
			return slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r=[]{},", r) }), part)
		})
		if next < 0 {
			return ""
		}
		at += next
	}
	return fmt.Sprint(":", at+1)
}

// Limits keep a simulator small, and its cycles far from overflow.
const maxEntries, maxWays, maxHistory, maxTables = 1 << 22, 1 << 10, 128, 8

// MaxCycles is the most that an event may cost.
const MaxCycles = 100_000

// Check reports why p cannot be simulated.
func (p *Processor) Check() error {
	if p.Format != 1 {
		return faultyKey{"format", "must be 1 in this release"}
	}
	var faults []error
	require := func(ok bool, key, cause string) {
		if !ok {
			faults = append(faults, faultyKey{key, cause})
		}
	}
	power := func(key string, n, least int) {
		require(least <= n && n <= 1<<30 && n&(n-1) == 0, key, fmt.Sprint("must be a power of two, at least ", least))
	}
	power("fetch_bytes", p.FetchBytes, 2)
	power("window_bytes", p.WindowBytes, 4)
	power("line_bytes", p.LineBytes, max(4, p.WindowBytes))
	power("page_bytes", p.PageBytes, max(4, p.LineBytes))
	require(p.RunAhead >= 0, "run_ahead", "must not be negative")
	tables := map[string]Table{"fast_btb": p.FastBTB, "btb": p.BTB, "op_cache": p.OpCache, "l1": p.L1, "l2": p.L2, "itlb": p.ITLB, "second_tlb": p.SecondTLB}
	for _, key := range slices.Sorted(maps.Keys(tables)) {
		t := tables[key]
		require(t.Entries == 0 || 0 < t.Ways && t.Ways <= min(t.Entries, maxWays) && t.Entries <= maxEntries && t.Entries%t.Ways == 0,
			key, fmt.Sprintf("must have up to %d ways, and a multiple of those, up to %d, as entries", maxWays, maxEntries))
	}
	require(p.BTB.Entries > 0, "btb", "must have entries")
	require(p.L1.Entries > 0, "l1", "must have entries")
	require(p.ITLB.Entries > 0 || p.SecondTLB.Entries == 0, "second_tlb", "needs an itlb; a single level is the itlb")
	require(p.Predictor.Kind == "tagged" || p.Predictor.Kind == "cachegrind", "predictor.kind", `must be "tagged" or "cachegrind"`)
	if d := p.Predictor; d.Kind == "tagged" {
		power("predictor.counters", d.Counters, 1)
		power("predictor.tagged", d.Tagged, min(1, len(d.Histories)))
		power("predictor.indirect", d.Indirect, 0)
		require(max(d.Counters, d.Tagged, d.Indirect, d.ReturnStack) <= maxEntries && d.ReturnStack >= 0, "predictor", fmt.Sprint("must have tables of 0 to ", maxEntries, " entries"))
		require(len(d.Histories) <= maxTables && slices.IsSorted(d.Histories) && (len(d.Histories) == 0 || d.Histories[0] > 0 && slices.Max(d.Histories) <= maxHistory),
			"predictor.histories", fmt.Sprintf("must be up to %d rising lengths from 1 to %d", maxTables, maxHistory))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Cycles)) {
		require(slices.ContainsFunc(Events(), func(e Event) bool { return e.Name == name }), "cycles."+name, "is no event")
		require(0 <= p.Cycles[name] && p.Cycles[name] <= MaxCycles, "cycles."+name, fmt.Sprint("must be from 0 to ", MaxCycles))
	}
	return cmp.Or(faults...)
}
