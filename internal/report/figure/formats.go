package figure

import (
	"bytes"
	"fmt"
	"html"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tracesched/tracesched/internal/report/lists"
)

var writers = map[string]func(*drawing) ([]byte, error){"svg": writeSVG, "png": writePNG, "pdf": writePDF}

func writeSVG(d *drawing) ([]byte, error) {
	canvas := vgsvg.New(columnWidth, vg.Length(snap(d.height)))
	paintShapes(canvas, d)
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	svg := bytes.NewBuffer(bytes.TrimSuffix(out.Bytes(), []byte("</svg>\n")))
	// A viewer may have only a wider font. Unlike vgsvg's text, this keeps its alignment and length then.
	fmt.Fprintf(svg, `<g font-family="Liberation Sans,Arial,Helvetica,sans-serif" font-size="%g">`+"\n", fontSize)
	for _, l := range d.labels {
		attributes := map[alignment]string{centred: ` text-anchor="middle"`, flushRight: ` text-anchor="end"`}[l.align]
		if l.bold {
			attributes += ` font-weight="bold"`
		}
		fmt.Fprintf(svg, `<text x="%g" y="%g" textLength="%g" lengthAdjust="spacingAndGlyphs"%s>%s</text>`+"\n",
			l.at.x, l.at.y, snap(textWidth(l.text, l.bold)), attributes, html.EscapeString(l.text))
	}
	svg.WriteString("</g>\n</svg>\n")
	return svg.Bytes(), err
}

func writePNG(d *drawing) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(columnWidth, vg.Length(snap(d.height))), vgimg.UseDPI(300))
	paintShapes(canvas, d)
	canvas.SetColor(black)
	for _, l := range d.labels {
		canvas.FillString(face(l.bold), d.flip(l.start()), l.text)
	}
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}

// flip measures from the bottom, as vg does.
func (d *drawing) flip(p point) vg.Point {
	return vg.Point{X: vg.Length(p.x), Y: vg.Length(snap(d.height) - p.y)}
}

func paintShapes(canvas vg.Canvas, d *drawing) {
	background := shape{points: []point{{0, 0}, {columnWidth, 0}, {columnWidth, snap(d.height)}, {0, snap(d.height)}}, closed: true, fill: white}
	for _, s := range append([]shape{background}, d.shapes...) {
		var path vg.Path
		path.Move(d.flip(s.points[0]))
		for _, p := range s.points[1:] {
			path.Line(d.flip(p))
		}
		if s.closed {
			path.Close()
			canvas.SetColor(s.fill)
			canvas.Fill(path)
		}
		if s.pen.width > 0 {
			canvas.SetColor(s.pen.color)
			canvas.SetLineWidth(vg.Length(s.pen.width))
			canvas.SetLineDash(lists.Map(s.pen.dashes, vg.Points), 0)
			canvas.Stroke(path)
		}
	}
}

// writePDF uses the library beneath vgpdf, because vgpdf garbles all text but ASCII.
func writePDF(d *drawing) ([]byte, error) {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: columnWidth, Ht: d.height}})
	// With a fixed date and order, the same figure is the same bytes.
	pdf.SetCreationDate(time.Unix(0, 0).UTC())
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	pdf.SetCatalogSort(true)
	// The library writes into the font that it is given.
	pdf.AddUTF8FontFromBytes("sans", "", bytes.Clone(liberationsansregular.TTF))
	pdf.AddUTF8FontFromBytes("sans", "B", bytes.Clone(liberationsansbold.TTF))
	pdf.AddPage()
	for _, s := range d.shapes {
		style := ""
		if s.closed {
			style = "F"
			pdf.SetFillColor(int(s.fill.R), int(s.fill.G), int(s.fill.B))
		}
		if s.pen.width > 0 {
			style += "D"
			pdf.SetDrawColor(int(s.pen.color.R), int(s.pen.color.G), int(s.pen.color.B))
			pdf.SetLineWidth(s.pen.width)
			pdf.SetDashPattern(s.pen.dashes, 0)
		}
		pdf.MoveTo(s.points[0].x, s.points[0].y)
		for _, p := range s.points[1:] {
			pdf.LineTo(p.x, p.y)
		}
		if s.closed {
			pdf.ClosePath()
		}
		pdf.DrawPath(style)
	}
	for _, l := range d.labels {
		style := ""
		if l.bold {
			style = "B"
		}
		pdf.SetFont("sans", style, fontSize)
		pdf.Text(l.start().x, l.at.y, l.text)
	}
	var out bytes.Buffer
	err := pdf.Output(&out)
	return out.Bytes(), err
}
