package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tracesched/tracesched/cfg"
)

// sample uses every key, and is in the form that Write gives.
const sample = `{"name":"f<é>","blocks":[{"size":8,"count":100,"label":"top","id":0},{"size":20,"count":90,"id":7,"indirect":true},` +
	`{"size":0,"count":100},{"size":4,"count":1,"pad":true}],"edges":[[0,2,10],[0,1,90],[1,2,89],[1,3,1]],"calls":[[1,"g",90]]}
{"name":"g","blocks":[{"size":4,"count":90}],"edges":[]}
`

func mustRead(t testing.TB, text string) (*cfg.Program, cfg.Profile) {
	t.Helper()
	p, counts, err := Read("x.jsonl", strings.NewReader(text))
	require.NoError(t, err)
	return p, counts
}

func written(t testing.TB, p *cfg.Program, counts cfg.Profile) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Write(&out, p, counts))
	return out.String()
}

func withBlock(block string) string { return `{"name":"f","blocks":[` + block + `],"edges":[]}` }

func withEdges(edges string) string {
	return `{"name":"f","blocks":[{"size":4,"count":1},{"size":4,"count":1},{"size":4,"count":1}],"edges":[` + edges + `]}`
}

func withCalls(calls string) string {
	return `{"name":"f","blocks":[{"size":4,"count":1}],"calls":[` + calls + `]}`
}

func TestRead(t *testing.T) {
	p, counts := mustRead(t, sample)
	require.Len(t, p.Funcs, 2)
	assert.Zero(t, p.JumpSize)
	g := p.Funcs[0]
	assert.Equal(t, "f<é>", g.Name)
	assert.Equal(t, []cfg.Block{
		{Size: 8, Label: "top", HasID: true}, {Size: 20, ID: 7, HasID: true, Indirect: true}, {}, {Size: 4, Pad: true},
	}, g.Blocks)
	assert.Equal(t, []cfg.Edge{{From: 0, To: 2}, {From: 0, To: 1}, {From: 1, To: 2}}, g.Edges)
	assert.Equal(t, []cfg.Edge{{From: 1, To: 3}}, g.Unwinds)
	assert.Equal(t, &cfg.Counts{
		Blocks: []int64{100, 90, 100, 1}, Edges: []int64{10, 90, 89}, Unwinds: []int64{1},
		Calls: []cfg.Call{{Block: 1, Callee: "g", Count: 90}},
	}, counts[0])
}

func TestParallelEdgesAddUp(t *testing.T) {
	p, counts := mustRead(t, withEdges(`[0,2,1],[0,1,10],[0,2,100]`))
	assert.Equal(t, []cfg.Edge{{From: 0, To: 2}, {From: 0, To: 1}}, p.Funcs[0].Edges)
	assert.Equal(t, []int64{101, 10}, counts[0].Edges)
	assert.True(t, p.Funcs[0].Conditional(0))
}

func TestSpellingsMeanTheSame(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"BOM":             "\ufeff" + sample,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(sample, "\n", "\n \t\n"),
		"no last newline": strings.TrimSpace(sample),
		"spaces":          strings.NewReplacer(",", " , ", ":", " :\t", "[", "[ ", "{", " { ", "]", " ] ").Replace(sample),
		"long line":       strings.Replace(sample, "{", `{"note":"`+strings.Repeat("x", 1<<20)+`",`, 1),
		"floats":          strings.NewReplacer("100", "1e2", "90", "90.0").Replace(sample),
		"escapes":         strings.NewReplacer("é", `\u00e9`, "size", `\u0073ize`).Replace(sample),
		"unknown keys":    strings.ReplaceAll(sample, "}", `,"Size":null,"NAME":1,"x":{"count":["]}\\\""]}}`),
		"lone block":      strings.Replace(sample, `,"edges":[]`, "", 1),
	} {
		t.Run(name, func(t *testing.T) {
			p, counts := mustRead(t, text)
			assert.Equal(t, sample, written(t, p, counts))
		})
	}
}

func TestReadErrors(t *testing.T) {
	const most = "9223372036854775807"
	for _, c := range []struct{ text, want string }{
		{" \n", `x.jsonl:1: the file has no functions`},
		{sample + "\n" + sample, `x.jsonl:4: function "f<é>" is already on line 1`},
		{"{\n  \"name\": \"f\"\n}", `x.jsonl:1: the line ends inside a JSON value: the file is cut short or pretty-printed`},
		{"[\n  {\n", `pretty-printed`},
		{"[" + withEdges("") + "]", `this is a JSON array`},
		{sample + `{"name":f}`, `x.jsonl:3: bad JSON at byte 10 of the line`},
		{withEdges("") + withEdges(""), `after top-level value`},
		{"{\"name\":\"\xe9\"}", `not UTF-8`},
		{`null`, `want a JSON object, not null`},
		{`{"Name":"f"}`, `"name" is missing`},
		{`{"name":""}`, `name is empty`},
		{`{"name":7}`, `name is 7: want a string`},
		{`{"name":"f"}`, `function "f": "blocks" is missing`},
		{`{"name":"f","blocks":{}}`, `blocks is {}: want an array`},
		{withBlock(``), `it has no blocks`},
		{withBlock(`null`), `block 0: want a JSON object`},
		{withBlock(`{"count":1}`), `block 0: "size" is missing`},
		{withBlock(`{"size":1,"count":1},{"size":1}`), `block 1: "count" is missing`},
		{withBlock(`{"size":1,"count":1,"count":2}`), `"count" is given twice`},
		{withBlock(`{"size":-4,"count":1}`), `size is -4: want a whole number`},
		{withBlock(`{"size":4294967296,"count":1}`), `size is 4294967296: want a whole number from 0 to`},
		{withBlock(`{"size":4,"count":0.5}`), `count is 0.5`},
		{withBlock(`{"size":4,"count":"1"}`), `count is "1"`},
		{withBlock(`{"size":4,"count":null}`), `count is null`},
		{withBlock(`{"size":4,"count":1e999999999999}`), `count is 1e999999999999`},
		{withBlock(`{"size":4,"count":9223372036854775808}`), `from 0 to ` + most},
		{withBlock(`{"size":4,"count":1,"pad":1}`), `pad is 1: want true or false`},
		{withBlock(`{"size":4,"count":1,"indirect":"yes"}`), `indirect is "yes"`},
		{withBlock(`{"size":4,"count":1,"label":3}`), `label is 3`},
		{withBlock(`{"size":4,"count":1,"id":"a"}`), `id is "a"`},
		{withBlock(strings.Repeat("0,", maxBlocks) + "0"), `it has 2000001 blocks: the limit is 2000000`},
		{withBlock(`{"size":4,"count":`+most+`}`) + "\n" + sample, `x.jsonl:2: function "f<é>": block 0: the file's counts add up`},
		{strings.Replace(withEdges(""), "edges", "Edges", 1), `"edges" is missing`},
		{withEdges(`[0,1,1],[0,1]`), `x.jsonl:1: function "f": edge 1: want [from, to, count], not [0,1]`},
		{withEdges(`[0,1,1,1]`), `want [from, to, count]`},
		{withEdges(`{"a":0,"b":1,"c":1}`), `want [from, to, count]`},
		{withEdges(`[0,3,1]`), `edge 0: to is 3: want a block, and the blocks are 0 to 2`},
		{withEdges(`[-1,0,1]`), `from is -1`},
		{withEdges(`[0,1,-1]`), `count is -1`},
		{withEdges(`[0,1,` + most + `],[0,1,1]`), `edge 1: the file's counts add up`},
		{withCalls(`[1,"g",1]`), `call 0: block is 1`},
		{withCalls(`[0,1,1]`), `callee is 1`},
		{withCalls(`[0,"g"]`), `want [block, "callee", count]`},
		{withCalls(`[0,"g",` + most + `],[0,"h",1]`), `call 1: the file's counts add up`},
	} {
		_, _, err := Read("x.jsonl", strings.NewReader(c.text))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestReadReportsTheReadersError(t *testing.T) {
	broken := errors.New("disk failed")
	_, _, err := Read("x.jsonl", io.MultiReader(strings.NewReader(sample[:30]), iotest.ErrReader(broken)))
	assert.ErrorIs(t, err, broken)
}

func TestLargestCountIsExact(t *testing.T) {
	_, counts := mustRead(t, withEdges(`[0,1,9.223372036854775806E18],[0,1,1]`))
	assert.Equal(t, []int64{math.MaxInt64}, counts[0].Edges)
}

func TestParseWholeAgreesWithBigRat(t *testing.T) {
	for _, integer := range []string{"0", "-0", "1", "-3", "120", "1000", "922337203685477580", "92233720368547758070"} {
		for _, fraction := range []string{"", ".0", ".000", ".5", ".7", ".80", ".001", ".00000000000000000000001"} {
			for _, exponent := range []string{"", "e0", "e1", "E+3", "e-1", "e-3", "e18", "e19", "e23", "e40"} {
				number := integer + fraction + exponent
				exact, _ := new(big.Rat).SetString(number)
				n, ok := parseWhole(number)
				require.Equal(t, exact.IsInt() && exact.Num().IsInt64(), ok, number)
				if ok {
					require.Equal(t, exact.Num().Int64(), n, number)
				}
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(withEdges(`[0,1,1e3],[0,1,2.0],[0,0,0],[0,2,1]`)))
	f.Add([]byte(withCalls(`[0,"\ud83d\ude00\n",1]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, counts, err := Read("x.jsonl", bytes.NewReader(data))
		if err != nil {
			require.Regexp(t, `^x\.jsonl:\d+: `, err.Error())
			return
		}
		again, countsAgain := mustRead(t, written(t, p, counts))
		require.Equal(t, p, again)
		require.Equal(t, counts, countsAgain)
	})
}

func ExampleRead() {
	const text = `{"name":"f","blocks":[{"size":8,"count":9},{"size":4,"count":9}],"edges":[[0,1,4],[0,1,5]]}`
	p, counts, err := Read("f.jsonl", strings.NewReader(text))
	if err != nil {
		panic(err)
	}
	fmt.Println(p.Funcs[0].Edges, counts[0].Edges)
	// Output: [{0 1}] [9]
}
