package unwind

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const tableAddr = 0x2000

// A CIE with a personality routine, the FDE of 0x30 bytes that start 0x100 before its own field, and the end.
const frames = "\x1c\x00\x00\x00\x00\x00\x00\x00\x01zPLR\x00\x01\x78\x10\x07\x9b\x01\x02\x03\x04\x1b\x1b\x0c\x07\x08\x90\x01\x00\x00" +
	"\x20\x00\x00\x00\x24\x00\x00\x00\x00\xff\xff\xff\x30\x00\x00\x00\x04\x00\x01\x00\x00" +
	"\x41\x0e\x10\x83\x02" + "\x44\x0a\x0e\x08\xc3" + "\x41\x0b\x2e\x10\x00" + // push; remember and pop; restore, with arguments
	"\x00\x00\x00\x00"

// Two sites. The first catches type 1, and else has a specification that allows type 2.
const exceptions = "\xff\x9b\x16\x01\x08" + "\x04\x05\x20\x03" + "\x10\x05\x00\x00" + "\x7f\x00\x01\x7d" + "\x00\x02\x00\x00\x00\x01\x00\x00" + "\x02\x00"

func TestParse(t *testing.T) {
	table, err := Parse([]byte(frames), tableAddr)
	require.NoError(t, err)
	require.Len(t, table.FDEs, 1)
	f := table.FDEs[0]
	assert.Equal(t, []int{0x1f28, 0x1f58, 0x2131}, []int{f.Start, f.End, f.LSDA})

	entry := State{frame: frameRule{register: 7, offset: 8}, registers: [maxRegisters]string{16: "\x90\x01"}}
	pushed := entry
	pushed.frame.offset, pushed.registers[3] = 16, "\x83\x02"
	calling := pushed
	calling.arguments = 16
	rows, err := f.Rows()
	require.NoError(t, err)
	assert.Equal(t, []Row{{0x1f28, &entry}, {0x1f29, &pushed}, {0x1f2d, &entry}, {0x1f2e, &calling}}, rows)

	_, err = Parse([]byte(frames[:len(frames)-5]), tableAddr)
	assert.ErrorContains(t, err, "at byte 32: an entry is cut short")
}

func TestRulesThatDependOnTheAddressAreRefused(t *testing.T) {
	for _, program := range []string{"\x0f\x02\x80\x00", "\x01\x00\x10\x00\x00"} { // from %rip; DW_CFA_set_loc
		_, err := run([]byte(program), 0, &State{})
		assert.Error(t, err, "%x", program)
	}
}

func TestParseLSDA(t *testing.T) {
	l, err := ParseLSDA([]byte(exceptions), tableAddr, 0x1000)
	require.NoError(t, err)
	assert.Equal(t, []CallSite{{0x1004, 0x1009, 0x1020, 3}, {0x1010, 0x1015, 0, 0}}, l.Sites)
	assert.Equal(t, []int{0x2115, 0x2211}, l.types)
	assert.Equal(t, []byte{2, 0}, l.specifications)

	l, err = ParseLSDA([]byte(exceptions[:11]), tableAddr, 0x1000)
	assert.Error(t, err)
	assert.Len(t, l.Sites, 1, "the pads before a fault are still known")
}

// isNear reports whether a file of under 2 GiB could have an address.
func isNear(addr int) bool { return 0 <= addr && addr < math.MaxInt32/2 }

// changes drops the rows that repeat the one before. What an expression overrides does not count.
func changes(rows []Row) []Row {
	for _, row := range rows {
		if row.frame.expression != "" {
			row.frame.register, row.frame.offset = 0, 0
		}
	}
	return slices.CompactFunc(rows, func(a, b Row) bool { return *a.State == *b.State })
}

func FuzzFramesReadBack(f *testing.F) {
	f.Add([]byte(frames))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Parse(data, tableAddr)
		if err != nil || slices.ContainsFunc(table.pointers, func(p field) bool { return !isNear(p.value) }) {
			return
		}
		const far = math.MaxInt32/2 + 1<<20 // no pointer leads to its own place there, which would read as none
		w, want := table.Extend(far), slices.Clone(table.FDEs)
		for _, old := range table.FDEs {
			if rows, err := old.Rows(); err == nil && isNear(old.End) {
				w.Add(&old, rows, old.End, old.LSDA)
				want = append(want, old)
			}
		}
		w.Finish()
		again, err := Parse(w.Data, far)
		require.NoError(t, err)
		require.Len(t, again.FDEs, len(want))
		for i, got := range again.FDEs {
			require.Equal(t, []int{want[i].Start, want[i].End, want[i].LSDA}, []int{got.Start, got.End, got.LSDA})
			wantRows, wantErr := want[i].Rows()
			gotRows, gotErr := got.Rows()
			require.Equal(t, wantErr, gotErr)
			require.Equal(t, changes(wantRows), changes(gotRows))
		}
	})
}

func FuzzLSDAReadsBack(f *testing.F) {
	f.Add([]byte(exceptions))
	f.Fuzz(func(t *testing.T, data []byte) {
		const code, base = 0x1000, 0xfff
		l, err := ParseLSDA(data, tableAddr, code)
		isOdd := func(s CallSite) bool {
			return s.Start < code || !isNear(s.End) || !isNear(s.Pad) || s.Pad != 0 && s.Pad <= base
		}
		if err != nil || slices.ContainsFunc(l.Sites, isOdd) || slices.ContainsFunc(l.types, func(addr int) bool { return !isNear(addr) }) {
			return
		}
		s := Section{Addr: math.MaxInt32 / 2}
		addr := l.Write(&s, l.Sites, code, base)
		again, err := ParseLSDA(s.Data, addr, code)
		require.NoError(t, err)
		require.Equal(t, l, again)
	})
}
