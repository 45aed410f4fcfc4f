package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Outside a document, the file starts one. LaTeX makes \@nodocument harmless once inside.
const latexPreamble = `% \input this file in a document that uses booktabs and graphicx, or compile it alone.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\traceschedend{}\else
\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=2cm]{geometry}
\def\traceschedend{\end{document}}\begin{document}\fi
\ifdefined\traceschedbox\else\newsavebox\traceschedbox\fi
% A table much wider than a column spans the page. One that is still too wide shrinks.
\def\traceschedfloat#1#2{%
\ifdim\wd\traceschedbox>1.2\columnwidth\def\traceschedkind{table*}\else\def\traceschedkind{table}\fi
\expandafter\begin\expandafter{\traceschedkind}[tp]\centering\caption{#1}\smallskip
\ifdim\wd\traceschedbox>\linewidth\resizebox{\linewidth}{!}{\usebox\traceschedbox}\else\usebox\traceschedbox\fi
\par\smallskip\parbox{\linewidth}{\raggedright\footnotesize#2}%
\expandafter\end\expandafter{\traceschedkind}}
`

// A table is cut into floats that fit a page. LaTeX's queue of floats is short, so \clearpage empties it now and then.
const rowsPerFloat, floatsPerFlush = 32, 12

// WriteLaTeX writes a booktabs table for each metric.
func WriteLaTeX(w io.Writer, c *Comparison) error {
	var page strings.Builder
	page.WriteString(latexPreamble)
	floats := 0
	for _, sheet := range c.Sheets() {
		caption := sheet.Caption + "."
		parts := slices.Collect(slices.Chunk(sheet.Rows, rowsPerFloat))
		for i, rows := range parts {
			part := Sheet{Title: caption, Header: sheet.Header, Rows: rows}
			if i == len(parts)-1 {
				part.Totals, part.Notes = sheet.Totals, append(c.SheetNotes(sheet.Metric), sheet.Notes...)
			}
			writeFloat(&page, part)
			if floats++; floats%floatsPerFlush == 0 {
				page.WriteString("\\clearpage\n")
			}
			caption = sheet.Caption + " (continued)."
		}
	}
	page.WriteString("\\traceschedend\n")
	_, err := io.WriteString(w, page.String())
	return err
}

func writeFloat(page *strings.Builder, sheet Sheet) {
	header := make([]string, len(sheet.Header))
	for i, text := range sheet.Header {
		if header[i] = latexText(shortened(text)); strings.Contains(text, "+") {
			header[i] = `\shortstack[r]{` + strings.ReplaceAll(header[i], "+", `\\+`) + "}"
		}
	}
	fmt.Fprintf(page, "\n\\sbox\\traceschedbox{\\small\\begin{tabular}{l%s}\n\\toprule\n%s \\\\\n", strings.Repeat("r", len(header)-1), strings.Join(header, " & "))
	for _, rows := range [][][]Cell{sheet.Rows, sheet.Totals} {
		if len(rows) > 0 {
			page.WriteString("\\midrule\n")
		}
		for _, row := range rows {
			texts := cellTexts(row, latexText, `\textbf{`, "}")
			texts[0] = latexText(shortened(row[0].Text))
			for i := 1; i < len(texts); i++ {
				minus := `$-$`
				if row[i].Best {
					minus = `\boldmath$-$`
				}
				texts[i] = strings.Replace(texts[i], "-{}", minus, 1)
			}
			page.WriteString(strings.Join(texts, " & ") + " \\\\\n")
		}
	}
	fmt.Fprintf(page, "\\bottomrule\n\\end{tabular}}\n\\traceschedfloat{%s}\n{%s}\n", latexText(sheet.Title), latexText(strings.Join(sheet.Notes, " ")))
}

// Only this font is sure to have upright quotes, and to have them at these places.
const typewriter = `{\usefont{OT1}{cmtt}{m}{n}\char`

// These work in any font encoding. The braces stop ligatures, and the \\ of the line before from taking an argument.
var latexEscapes = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': typewriter + `34}`, '\'': typewriter + `13}`, '`': typewriter + `18}`, '±': `$\pm$`, '[': `{[}`, '*': `{*}`, '-': `-{}`,
}

// A C++ name can be longer than the widest box that TeX can measure.
const maxLaTeXName = 70

func shortened(name string) string {
	if runes := []rune(name); len(runes) > maxLaTeXName {
		return string(runes[:maxLaTeXName/2]) + "..." + string(runes[len(runes)-maxLaTeXName/2:])
	}
	return name
}

// latexText writes a letter that pdflatex lacks by default as its code point.
func latexText(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		switch escape, special := latexEscapes[r]; {
		case special:
			out.WriteString(escape)
		case r < 0x7f || 'À' <= r && r <= 'ÿ' && !strings.ContainsRune("ÐÞðþ", r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "{[}%U]", r)
		}
	}
	return strings.ReplaceAll(out.String(), ",,", ",{},{}") // a low quote in T1
}
