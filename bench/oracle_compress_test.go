package bench_test

import (
	"bytes"
	"hash/adler32"
	"math/bits"
	"slices"
	"strings"
)

// compressOracle only counts bits, and expects every method to give the text back.
func compressOracle(input string) string {
	t := newTask(input)
	var lengths []int
	for n := t.read(); n > 0; n = t.read() {
		lengths = append(lengths, int(n))
	}
	for _, length := range lengths {
		text := sampleText(t, length)
		t.showCount("bits", 8*length)
		roundTrip := func(method string, size int) {
			t.showCount(method, size)
			t.show("adler32", int64(adler32.Checksum(text)))
		}
		roundTrip("lz77", lz77Bits(text))
		roundTrip("bwt", bwtBits(text))
		roundTrip("lzw", lzwBits(text))
	}
	return t.String()
}

// sampleText draws on the words that are left in the input.
func sampleText(t *task, length int) (text []byte) {
	words := int64(len(t.fields))
	for len(text) < length {
		switch t.random(20) {
		case 0:
			text = append(text, strings.Repeat("-", int(t.random(30))+1)...)
		case 1:
			for range 4 {
				text = append(text, byte('0'+t.random(10)))
			}
		default:
			first := t.random(words)
			for i := range t.random(4) + 1 {
				text = append(text, t.fields[(first+i)%words]+" "...)
			}
		}
	}
	return text[:length]
}

// huffmanBits is the size of a code's table and of the symbols in it. Every
// optimal code costs the sum of the merged weights, however ties are broken.
func huffmanBits(counts []int) int {
	weights := slices.DeleteFunc(slices.Clone(counts), func(n int) bool { return n == 0 })
	total := len(counts) + 5*len(weights)
	if len(weights) == 1 {
		return total + weights[0]
	}
	for len(weights) > 1 {
		slices.Sort(weights)
		weights[1] += weights[0]
		weights = weights[1:]
		total += weights[0]
	}
	return total
}

func lz77Bits(text []byte) int {
	matchAt := func(here int) (length, distance int) {
		for d := 1; d <= min(here, 2047); d++ {
			n := 0
			for n < 63 && here+n < len(text) && text[here+n] == text[here+n-d] {
				n++
			}
			if n > length {
				length, distance = n, d
			}
		}
		return length, distance
	}
	symbols, distances, extra := make([]int, 263), make([]int, 12), 0
	for at := 0; at < len(text); {
		length, distance := matchAt(at)
		if later, _ := matchAt(at + 1); length < 3 || length < 16 && later > length {
			symbols[text[at]]++
			at++
			continue
		}
		lengthBits, distanceBits := bits.Len(uint(length)), bits.Len(uint(distance))
		symbols[256+lengthBits]++
		distances[distanceBits]++
		extra += lengthBits - 1 + distanceBits - 1
		at += length
	}
	symbols[256]++
	return huffmanBits(symbols) + huffmanBits(distances) + extra
}

func bwtBits(text []byte) int {
	twice := slices.Concat(text, text)
	var rotations [][]byte
	for i := range text {
		rotations = append(rotations, twice[i:i+len(text)])
	}
	slices.SortFunc(rotations, bytes.Compare)
	var recent []byte
	for b := range 256 {
		recent = append(recent, byte(b))
	}
	counts, zeros := make([]int, 258), uint(0)
	emit := func(symbol int) {
		// A run is written as the binary digits of its length plus one, but the first.
		ones := bits.OnesCount(zeros+1) - 1
		counts[0] += bits.Len(zeros+1) - 1 - ones
		counts[1] += ones
		counts[symbol]++
		zeros = 0
	}
	for _, rotation := range rotations {
		last := rotation[len(text)-1]
		if rank := bytes.IndexByte(recent, last); rank == 0 {
			zeros++
		} else {
			emit(rank + 1)
			recent = slices.Concat([]byte{last}, recent[:rank], recent[rank+1:])
		}
	}
	emit(257)
	return 24 + huffmanBits(counts)
}

func lzwBits(text []byte) int {
	phrases := map[string]bool{}
	codes, start := 2, 0 // the last phrase, and the end
	for i := 1; i < len(text); i++ {
		if phrase := string(text[start : i+1]); !phrases[phrase] {
			phrases[phrase] = true
			codes++
			start = i
		}
	}
	total := 0
	for k := range uint(codes) {
		total += bits.Len(256 + k)
	}
	return total
}
