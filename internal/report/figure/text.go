package figure

import (
	"fmt"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"

	"github.com/tracesched/tracesched/internal/report"
)

var (
	regularFace = sync.OnceValue(func() font.Face { return parseFace(liberationsansregular.TTF, xfont.WeightNormal) })
	boldFace    = sync.OnceValue(func() font.Face { return parseFace(liberationsansbold.TTF, xfont.WeightBold) })
)

func parseFace(ttf []byte, weight xfont.Weight) font.Face {
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: fontSize}, Face: parsed}
}

func face(bold bool) font.Face {
	if bold {
		return boldFace()
	}
	return regularFace()
}

// advance returns the width of a letter, or a square's if the font lacks it.
func advance(r rune, bold bool) (width float64, inFont bool) {
	f := face(bold).Face
	glyph, err := f.GlyphIndex(nil, r)
	if err != nil || glyph == 0 {
		return fontSize, false
	}
	em := fixed.Int26_6(f.UnitsPerEm())
	units, err := f.GlyphAdvance(nil, glyph, em, xfont.HintingNone)
	return fontSize * float64(units) / float64(em), err == nil
}

func textWidth(text string, bold bool) (width float64) {
	for _, r := range text {
		w, _ := advance(r, bold)
		width += w
	}
	return width
}

// printable keeps a user's text on one line, and within what XML allows.
func printable(text string) string { return notInXML.Replace(report.Printable(text)) }

var notInXML = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")

// spell writes a letter that cannot be shown as its code point, so that names stay apart.
func (d *drawing) spell(text string) string {
	var out strings.Builder
	for _, r := range printable(text) {
		if _, inFont := advance(r, false); inFont || d.viewerHasFonts {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "[%U]", r)
		}
	}
	return out.String()
}

// elide cuts the middle out of a text that is too wide.
func (d *drawing) elide(text string, width float64, bold bool) string {
	const mostLetters = 200 // more than fit on any line
	runes := []rune(d.spell(text))
	text = string(runes)
	for keep := min(len(runes)-1, mostLetters); keep > 0 && textWidth(text, bold) > snap(width)+0.01; keep-- {
		text = string(runes[:keep/2]) + "…" + string(runes[len(runes)-(keep+1)/2:])
	}
	return text
}

// wrap breaks text into lines, at a space or a sign if it can. It elides the last.
func (d *drawing) wrap(text string, width float64, mostLines int, bold bool) (lines []string) {
	rest := d.spell(text)
	for len(lines) < mostLines-1 && textWidth(rest, bold) > snap(width) {
		fits, joint := 0, 0
		for i, r := range rest {
			if textWidth(rest[:i], bold) > snap(width) {
				break
			}
			if fits = i; i > 0 && (r == ' ' || r == '+' || strings.Contains("=,:/", rest[i-1:i])) {
				joint = i
			}
		}
		if joint == 0 {
			joint = fits
		}
		lines, rest = append(lines, rest[:joint]), strings.TrimLeft(rest[joint:], " ")
	}
	return append(lines, d.elide(rest, width, bold))
}
