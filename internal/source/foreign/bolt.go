package foreign

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxTotal keeps all sums of counts far from overflow.
const maxTotal = 1 << 48

// ReadBolt reads an .fdata file. A line is an edge, "KIND SYMBOL OFFSET KIND SYMBOL OFFSET MISPREDICTS COUNT",
// or after the header no_lbr a sample, "KIND SYMBOL OFFSET COUNT".
func ReadBolt(name string, r io.Reader) (*Profile, error) {
	p, isSampled, total := newProfile(name), false, uint64(0)
	p.IsBySymbol = true
	return p, p.readLines(r, func(line string, _ bool) error {
		fields, form := boltFields(line), "KIND SYMBOL OFFSET KIND SYMBOL OFFSET MISPREDICTS COUNT"
		if isSampled {
			form = "KIND SYMBOL OFFSET COUNT"
		}
		switch {
		case len(fields) == 0:
			return nil
		case total == 0 && (fields[0] == "no_lbr" || fields[0] == "boltedcollection"):
			isSampled = isSampled || fields[0] == "no_lbr"
			return nil
		case len(fields) == 7 && slices.Contains([]string{"3", "4", "5"}, fields[0]): // an access to memory
			return nil
		case len(fields) != 1+strings.Count(form, " "):
			return fmt.Errorf("want %s, as BOLT writes it, not %.60q", form, line)
		}
		count, err := strconv.ParseUint(fields[len(fields)-1], 10, 64)
		if total += min(count, maxTotal+1); err != nil || total > maxTotal {
			return fmt.Errorf("want a count, with a sum of at most 2^48, not %.30q", fields[len(fields)-1])
		}
		from, err := boltPlace(fields)
		if isSampled {
			p.Samples[from] += int64(count)
			return err
		}
		to, toErr := boltPlace(fields[3:])
		p.Edges[Edge{from, to}] += int64(count)
		return cmp.Or(err, toErr)
	})
}

// A backslash protects a space or a backslash in a name.
var (
	escaping = strings.NewReplacer(`\`, `\\`, " ", `\ `)
	hiding   = strings.NewReplacer(`\\`, `\`, `\ `, "\x00")
)

func boltFields(line string) []string {
	fields := strings.Fields(hiding.Replace(line))
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "\x00", " ")
	}
	return fields
}

func boltPlace(fields []string) (Place, error) {
	offset, err := strconv.ParseUint(fields[2], 16, 64)
	switch kind := fields[0]; {
	case err != nil:
		return Place{}, fmt.Errorf("want an offset in hexadecimal, not %.30q", fields[2])
	case kind != "0" && kind != "1" && kind != "2":
		return Place{}, fmt.Errorf("want the kind 0, 1 or 2, not %.30q", kind)
	case kind == "0" || strings.Contains(fields[1], "@PLT") || strings.HasPrefix(fields[1], "__BOLT_"): // no symbol of the file
		return Place{}, nil
	}
	return Place{fields[1], offset}, nil
}

// WriteBolt writes the edges as [ReadBolt] reads them, in order.
func (p *Profile) WriteBolt(w io.Writer) error {
	text := func(at Place) string {
		if at.In == "" {
			return "0 [unknown] 0"
		}
		return fmt.Sprintf("1 %s %x", escaping.Replace(at.In), at.Offset)
	}
	var lines []string
	for edge, count := range p.Edges {
		lines = append(lines, fmt.Sprintln(text(edge.From), text(edge.To), 0, count))
	}
	slices.Sort(lines)
	_, err := io.WriteString(w, strings.Join(lines, ""))
	return err
}

// BoltNames are a file's symbols as BOLT calls them. It numbers the local ones of each
// name by their addresses, as in f/2, and also within their source files, as in f/main.c/1.
type BoltNames struct {
	Addresses map[string]int
	Functions map[int]string // one name for each
}

// ReadBoltNames refuses a stripped file.
func ReadBoltNames(file *elf.File) (*BoltNames, error) {
	symbols, err := file.Symbols()
	if err != nil {
		return nil, errors.New("it has no symbols, by which BOLT's profiles name code")
	}
	type inSource struct {
		elf.Symbol
		source string
	}
	var all []inSource
	source := ""
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FILE {
			source = s.Name
		} else if s.Section != elf.SHN_UNDEF && s.Name != "" {
			all = append(all, inSource{s, source})
		}
	}
	slices.SortStableFunc(all, func(a, b inSource) int { return cmp.Compare(a.Value, b.Value) })
	names, uses := &BoltNames{map[string]int{}, map[int]string{}}, map[string]int{}
	numbered := func(name string) string {
		uses[name]++
		return fmt.Sprint(name, "/", uses[name])
	}
	for _, s := range all {
		name, at := s.Name, int(s.Value)
		if elf.ST_BIND(s.Info) == elf.STB_LOCAL {
			name, names.Addresses[numbered(s.Name+"/"+s.source)] = numbered(s.Name), at
		}
		if names.Addresses[name] = at; elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			names.Functions[at] = cmp.Or(names.Functions[at], name)
		}
	}
	return names, nil
}
