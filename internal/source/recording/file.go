package recording

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

const (
	magic   = "tracesched.rec\x00\n"
	version = 1

	maxHeaderBytes = 1 << 30
	// A compiler repeats itself over megabytes of the stream, so a long window pays.
	streamWindow = 32 << 20
)

// ChunkRanges is how many [Recording.Replay] hands over at a time.
const ChunkRanges = 1 << 15

// A preamble starts the file. Its magic and version keep their places in every version.
type preamble struct {
	Magic                    [len(magic)]byte
	Version                  uint32
	HeaderBytes, StreamBytes uint64
	Checksum                 uint32 // CRC-32C of the header and the stream
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Write writes a file, with a stream that a [StreamWriter] made.
func (r *Recording) Write(w io.Writer, stream io.ReaderAt) error {
	var header bytes.Buffer
	encoder, _ := zstd.NewWriter(&header, zstd.WithEncoderConcurrency(1))
	if err := cmp.Or(r.check(), gob.NewEncoder(encoder).Encode(r.stored()), encoder.Close()); err != nil {
		return err
	}
	body := func() io.Reader {
		return io.MultiReader(bytes.NewReader(header.Bytes()), io.NewSectionReader(stream, 0, math.MaxInt64))
	}
	sum := crc32.New(castagnoli)
	size, err := io.Copy(sum, body())
	if err != nil {
		return err
	}
	p := preamble{[len(magic)]byte([]byte(magic)), version, uint64(header.Len()), uint64(size) - uint64(header.Len()), sum.Sum32()}
	if err := binary.Write(w, binary.LittleEndian, p); err != nil {
		return err
	}
	_, err = io.Copy(w, body())
	return err
}

var (
	errCut     = errors.New("the recording is cut short: copy or record it again")
	errDamaged = errors.New("the recording is damaged: copy or record it again")
)

func readPreamble(r io.Reader) (p preamble, err error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(binary.Size(p))))
	if err != nil {
		return p, err
	}
	if start := data[:min(len(data), len(magic))]; string(start) != magic[:len(start)] {
		return p, errors.New("this is not a recording: make one with experiment record")
	}
	switch _, err := binary.Decode(data, binary.LittleEndian, &p); {
	case err != nil:
		return p, errCut
	case p.Version != version:
		return p, fmt.Errorf("the recording has version %d of the format, and this release reads %d", p.Version, version)
	case p.HeaderBytes > maxHeaderBytes || p.StreamBytes > math.MaxInt64:
		return p, errDamaged
	}
	return p, nil
}

// Read returns a file's header, once the whole file has passed its checksum.
func Read(name string, file io.Reader) (*Recording, error) {
	r, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

func read(file io.Reader) (*Recording, error) {
	p, err := readPreamble(file)
	if err != nil {
		return nil, err
	}
	sum := crc32.New(castagnoli)
	header, headerErr := io.ReadAll(io.TeeReader(io.LimitReader(file, int64(p.HeaderBytes)), sum))
	streamBytes, streamErr := io.Copy(sum, file)
	switch err := cmp.Or(headerErr, streamErr); {
	case err != nil:
		return nil, err
	case uint64(len(header)) < p.HeaderBytes || uint64(streamBytes) < p.StreamBytes:
		return nil, errCut
	case sum.Sum32() != p.Checksum || uint64(streamBytes) > p.StreamBytes:
		return nil, errDamaged
	}
	decoder := newDecoder(bytes.NewReader(header))
	defer decoder.Close()
	var stored storedRecording
	if err := gob.NewDecoder(io.LimitReader(decoder, maxHeaderBytes)).Decode(&stored); err != nil {
		return nil, errDamaged
	}
	r := stored.restored()
	return r, r.check()
}

func newDecoder(r io.Reader) *zstd.Decoder {
	decoder, _ := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(streamWindow), zstd.WithDecoderLowmem(false)) // the options are valid
	return decoder
}

// Replay hands over the stream of the file that r was read from, in chunks that are valid only during the call.
func (r *Recording) Replay(ctx context.Context, name string, file io.Reader, take func(ranges []uint32)) error {
	if err := r.replay(ctx, file, take); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *Recording) replay(ctx context.Context, file io.Reader, take func([]uint32)) error {
	p, err := readPreamble(file)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, file, int64(p.HeaderBytes)); err != nil {
		return errCut
	}
	decoder := newDecoder(file)
	defer decoder.Close()
	data, ranges := make([]byte, 4*ChunkRanges), make([]uint32, ChunkRanges)
	for left, _ := r.Totals(); left > 0; left -= ChunkRanges {
		chunk := ranges[:min(left, ChunkRanges)]
		if _, err := io.ReadFull(decoder, data[:4*len(chunk)]); err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), errDamaged)
		}
		var highest uint32
		for i := range chunk {
			chunk[i] = binary.LittleEndian.Uint32(data[4*i : 4*i+4])
			highest = max(highest, chunk[i])
		}
		if int(highest) >= len(r.Ranges) {
			return errDamaged
		}
		take(chunk)
	}
	return nil
}
