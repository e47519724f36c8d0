package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Only gonum's canvases are imported. Its package plot parses twelve fonts at
// start-up, and links the PDF, EPS and TeX backends.

// Lengths are in points, from the bottom left.
const (
	fontSize   = 11
	lineHeight = 16
	pngDPI     = 144
	// longestLabel is more characters than an image is wide.
	longestLabel = 300
)

// A canvas is an image being drawn.
type canvas struct {
	vg.CanvasWriterTo
	face font.Face
	svg  bool
}

// newCanvas gives one that can only measure text, until begin.
func newCanvas(format string) (*canvas, error) {
	face, err := opentype.Parse(liberationsansregular.TTF)
	return &canvas{face: font.Face{Font: font.Font{Variant: "Sans", Size: fontSize}, Face: face}, svg: format == "svg"}, err
}

func (c *canvas) begin(width, height vg.Length) {
	if c.svg {
		c.CanvasWriterTo = vgsvg.New(width, height)
	} else {
		c.CanvasWriterTo = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	}
	c.box(color.White, 0, 0, width, height)
}

func (c *canvas) encode() ([]byte, error) {
	var b bytes.Buffer
	_, err := c.WriteTo(&b)
	if err != nil || !c.svg {
		return b.Bytes(), err
	}
	// A viewer may lack the font, and Arial has the same widths. No label can match: its quotes are escaped.
	const family = `style="font-family:Liberation Sans`
	return bytes.ReplaceAll(b.Bytes(), []byte(family), []byte(family+",Arial,sans-serif")), nil
}

func (c *canvas) hasGlyph(r rune) bool {
	glyph, err := c.face.Face.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// spell writes as Go does each character that XML forbids or a PNG's font lacks.
func (c *canvas) spell(s string) string {
	var b strings.Builder
	for _, r := range s {
		isForbidden := r == 0xfffe || r == 0xffff
		isMissing := !c.svg && !c.hasGlyph(r)
		if isForbidden || isMissing {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// measure allows a full square for each character that a viewer must find in another font.
func (c *canvas) measure(s string) vg.Length {
	s = c.spell(s)
	width := c.face.Width(s)
	for _, r := range s {
		if !c.hasGlyph(r) {
			width += fontSize - c.face.Width(string(r))
		}
	}
	return width
}

// clip cuts s to a width, marking the loss.
func (c *canvas) clip(s string, width vg.Length) string {
	runes := []rune(s)
	if len(runes) <= longestLabel && c.measure(s) <= width {
		return s
	}
	runes = runes[:min(len(runes), longestLabel)]
	for len(runes) > 0 && c.measure(string(runes)+"…") > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// An anchor is the share of a text that lies left of its place.
type anchor vg.Length

const (
	fromLeft  anchor = 0
	centred   anchor = 0.5
	fromRight anchor = 1
)

// write puts escaped text with its middle at y.
func (c *canvas) write(s string, x, y vg.Length, a anchor) {
	c.SetColor(color.Gray{Y: 0x22})
	c.FillString(c.face, vg.Point{X: x - c.measure(s)*vg.Length(a), Y: y - fontSize/3.0}, c.spell(s))
}

func (c *canvas) box(fill color.Color, x0, y0, x1, y1 vg.Length) {
	c.SetColor(fill)
	c.Fill(vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path())
}

func (c *canvas) line(ink color.Color, width vg.Length, points ...vg.Point) {
	var path vg.Path
	path.Move(points[0])
	for _, p := range points[1:] {
		path.Line(p)
	}
	c.SetColor(ink)
	c.SetLineWidth(width)
	c.Stroke(path)
}
