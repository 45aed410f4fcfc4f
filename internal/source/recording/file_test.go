package recording_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source/flow"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// Places in the preamble.
const versionAt, sizesAt, headerAt = 16, 20, 40

func tiny(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/tiny.rec")
	require.NoError(t, err)
	return file
}

func TestEveryCutAndEveryDamagedByteIsRefused(t *testing.T) {
	file := tiny(t)
	refusal := func(file []byte) error {
		_, err := recording.Read("x.rec", bytes.NewReader(file))
		return err
	}
	require.NoError(t, refusal(file))
	for i := range file {
		require.ErrorContains(t, refusal(file[:i]), "x.rec: the recording is cut short")
		damaged := slices.Clone(file)
		damaged[i] ^= 0x10
		require.ErrorContains(t, refusal(damaged), "x.rec: ", "byte %d", i)
	}
	assert.ErrorContains(t, refusal(append(slices.Clone(file), 0)), "damaged")
	file[versionAt] = 2
	assert.ErrorContains(t, refusal(file), "version 2")
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	read := func(file []byte) *recording.Recording {
		r, err := recording.Read("x.rec", bytes.NewReader(file))
		require.NoError(t, err)
		return r
	}
	r, want := read(tiny(t)), read(tiny(t))
	var stream, file bytes.Buffer
	var ranges, replayed []uint32
	writer := recording.NewStreamWriter(&stream)
	for i, ran := range r.Ranges {
		for range ran.Count {
			ranges = append(ranges, uint32(i))
			writer.Write(ranges[len(ranges)-1:])
		}
	}
	require.NoError(t, writer.Close())
	require.NoError(t, r.Write(&file, bytes.NewReader(stream.Bytes())))
	assert.Equal(t, want, r, "writing changes nothing")
	assert.Equal(t, want, read(file.Bytes()))
	require.NoError(t, r.Replay(t.Context(), "x.rec", &file, func(chunk []uint32) { replayed = append(replayed, chunk...) }))
	assert.Equal(t, ranges, replayed)
}

func TestAStreamThatCannotBeWrittenFailsAtItsClose(t *testing.T) {
	_, closed := io.Pipe()
	require.NoError(t, closed.Close())
	writer := recording.NewStreamWriter(closed)
	for range 1000 {
		writer.Write(make([]uint32, 1000))
	}
	assert.ErrorIs(t, writer.Close(), io.ErrClosedPipe)
}

// FuzzRead changes what lies under the checksum and the compression. Whatever is accepted must be safe to measure.
func FuzzRead(f *testing.F) {
	seed := tiny(f)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	streamAt := headerAt + binary.LittleEndian.Uint64(seed[sizesAt:])
	header, err := decoder.DecodeAll(seed[headerAt:streamAt], nil)
	require.NoError(f, err)
	f.Add(header, seed[streamAt:])
	f.Fuzz(func(t *testing.T, header, stream []byte) {
		header = encoder.EncodeAll(header, nil)
		body := slices.Concat(header, stream)
		file := binary.LittleEndian.AppendUint64(slices.Clone(seed[:sizesAt]), uint64(len(header)))
		file = binary.LittleEndian.AppendUint64(file, uint64(len(stream)))
		file = append(binary.LittleEndian.AppendUint32(file, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))), body...)
		r, err := recording.Read("x.rec", bytes.NewReader(file))
		if err != nil {
			require.ErrorContains(t, err, "x.rec: ")
			return
		}
		run := flow.Run{Name: "x.rec", Recording: r}
		program, err := flow.New([]flow.Run{run}, run, flow.Objects{flow.AllObjects})
		require.NoError(t, err)
		translator := program.Translator(run)
		counts := translator.Count()
		counts.AddSites(program.Program)
		var layout cfg.Layout
		for f, g := range program.Funcs {
			for b := range g.Blocks {
				layout = append(layout, cfg.Slot{Func: f, Block: -b + min(b, 1)*len(g.Blocks)}) // the entry, then backwards
			}
		}
		replay, err := cost.NewReplay(cost.Place(program.Program, layout, counts.Profile), translator.Steps, cost.Geometry{Size: 1024, Ways: 2, Line: 64})
		if err != nil {
			return
		}
		if err := r.Replay(t.Context(), "x.rec", bytes.NewReader(file), func(ranges []uint32) { replay.Feed(translator.Translate(nil, ranges)) }); err != nil {
			require.ErrorContains(t, err, "x.rec: ")
		}
	})
}
