package figure

import (
	"bytes"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

var writers = map[string]func(*drawing) ([]byte, error){"svg": writeSVG, "png": writePNG, "pdf": writePDF}

func writeSVG(d *drawing) ([]byte, error) {
	canvas := vgsvg.New(columnWidth, vg.Length(snap(d.height)))
	paint(canvas, d)
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// Arial and Helvetica have the same widths. A label cannot match, as its tabs and quotes are escaped.
	const family = "\tstyle=\"font-family:Liberation Sans"
	return bytes.ReplaceAll(out.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), err
}

func writePNG(d *drawing) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(columnWidth, vg.Length(snap(d.height))), vgimg.UseDPI(300))
	paint(canvas, d)
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}

func paint(canvas vg.Canvas, d *drawing) {
	flip := func(p point) vg.Point { return vg.Point{X: vg.Length(p.x), Y: vg.Length(snap(d.height) - p.y)} }
	background := shape{points: []point{{0, 0}, {columnWidth, 0}, {columnWidth, snap(d.height)}, {0, snap(d.height)}}, closed: true, fill: white}
	for _, s := range append([]shape{background}, d.shapes...) {
		var path vg.Path
		path.Move(flip(s.points[0]))
		for _, p := range s.points[1:] {
			path.Line(flip(p))
		}
		if s.closed {
			path.Close()
			canvas.SetColor(s.fill)
			canvas.Fill(path)
		}
		if s.pen.width > 0 {
			var dashes []vg.Length
			for _, dash := range s.pen.dashes {
				dashes = append(dashes, vg.Length(dash))
			}
			canvas.SetColor(s.pen.color)
			canvas.SetLineWidth(vg.Length(s.pen.width))
			canvas.SetLineDash(dashes, 0)
			canvas.Stroke(path)
		}
	}
	canvas.SetColor(black)
	for _, l := range d.labels {
		canvas.FillString(face(l.bold), flip(l.at), l.text)
	}
}

// writePDF uses the library beneath vgpdf, because vgpdf garbles all text but ASCII.
func writePDF(d *drawing) ([]byte, error) {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: columnWidth, Ht: d.height}})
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
		pdf.Text(l.at.x, l.at.y, l.text)
	}
	var out bytes.Buffer
	err := pdf.Output(&out)
	return out.Bytes(), err
}
