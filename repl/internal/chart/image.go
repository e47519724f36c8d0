package chart

import (
	"context"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/weir/weir/tables/host"
)

const (
	imageWidth  = 720
	imageMargin = 16
	textWidth   = imageWidth - 2*imageMargin
	plotHeight  = 320
	barHeight   = 20
	imageBars   = 100
	labelGap    = 6
)

// seriesInk gives the Okabe-Ito colours, which colour-blind readers can tell
// apart, and then the same with dashes.
func seriesInk(series int) (ink color.Color, dashes []vg.Length) {
	inks := []color.RGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {213, 94, 0, 255}, {86, 180, 233, 255}}
	if round := vg.Length(series / len(inks)); round > 0 {
		dashes = []vg.Length{3 * round, 2}
	}
	return inks[series%len(inks)], dashes
}

// Image draws c as an "svg" or a "png".
func Image(ctx context.Context, c host.Chart, format string) ([]byte, error) {
	points, err := c.Points(ctx, imageBars)
	if err != nil {
		return nil, err
	}
	canvas, err := newCanvas(format)
	if err != nil {
		return nil, err
	}
	f := &figure{canvas: canvas}
	f.notes = flow(footer(points), " · ", func(line string) bool { return f.measure(line) <= textWidth })
	switch points.Kind {
	case host.Lines:
		f.lines(points)
	case host.Bars:
		f.bars(barsOf(points))
	case host.Histogram:
		f.histogram(histogram(points.X, mostBins))
	}
	return f.encode()
}

// A figure is a canvas with a plotting area.
type figure struct {
	*canvas
	notes                    []string
	x, y                     axis
	left, right, bottom, top vg.Length
}

func (f *figure) across(v float64) vg.Length {
	return f.left + (f.right-f.left)*vg.Length(f.x.position(v))
}

func (f *figure) up(v float64) vg.Length {
	return f.bottom + (f.top-f.bottom)*vg.Length(f.y.position(v))
}

// frame begins the image with its axes and notes, and leaves lines for a legend above.
func (f *figure) frame(height vg.Length, legendLines int, x func(steps int) axis) {
	var labelWidth vg.Length
	for _, t := range f.y.ticks {
		labelWidth = max(labelWidth, f.measure(t.label))
	}
	f.left = imageMargin + lineHeight + labelWidth + 2*labelGap
	f.right = imageWidth - 3*imageMargin
	f.bottom = imageMargin + vg.Length(len(f.notes)+3)*lineHeight
	f.top = f.bottom + height
	room := func(label string) float64 { return float64(f.measure(label) + 2*labelGap) }
	f.x = spaced(float64(f.right-f.left), room, x)
	f.begin(imageWidth, f.top+vg.Length(legendLines)*lineHeight+imageMargin)

	grid := color.Gray{Y: 0xe4}
	edge := color.Gray{Y: 0x55}
	free := vg.Length(0) // where the last label ended
	for _, t := range f.x.ticks {
		at := f.across(t.at)
		width := f.measure(t.label)
		f.line(grid, 0.5, vg.Point{X: at, Y: f.bottom}, vg.Point{X: at, Y: f.top})
		if start := min(max(at-width/2, labelGap), imageWidth-labelGap-width); start >= free {
			f.line(edge, 0.75, vg.Point{X: at, Y: f.bottom}, vg.Point{X: at, Y: f.bottom - 4})
			f.write(t.label, start, f.bottom-12, fromLeft)
			free = start + width + 2*labelGap
		}
	}
	for _, t := range f.y.ticks {
		f.line(grid, 0.5, vg.Point{X: f.left, Y: f.up(t.at)}, vg.Point{X: f.right, Y: f.up(t.at)})
		f.write(t.label, f.left-labelGap, f.up(t.at), fromRight)
	}
	f.line(edge, 0.75, vg.Point{X: f.left, Y: f.top}, vg.Point{X: f.left, Y: f.bottom}, vg.Point{X: f.right, Y: f.bottom})
	f.write(f.clip(f.x.name, f.right-f.left), (f.left+f.right)/2, f.bottom-2*lineHeight, centred)
	f.Push()
	f.Rotate(math.Pi / 2)
	f.write(f.clip(f.y.name, height), (f.bottom+f.top)/2, -imageMargin-lineHeight/2, centred)
	f.Pop()
	for i, note := range f.notes {
		f.write(f.clip(note, textWidth), imageMargin, imageMargin+vg.Length(len(f.notes)-1-i)*lineHeight, fromLeft)
	}
	if len(f.x.ticks) == 0 || len(f.y.ticks) == 0 {
		f.write(nothing, (f.left+f.right)/2, (f.bottom+f.top)/2, centred)
	}
}

func (f *figure) lines(p *host.Points) {
	const keyWidth = 18
	lines := linesOf(p)
	xs, ys, measure := lineExtents(p, lines)
	var legend []tick // each name, at a distance along lines of textWidth
	next := 0.0
	for _, l := range lines {
		name := f.clip(l.name, textWidth/2)
		width := float64(keyWidth + 4*labelGap + f.measure(name))
		if math.Mod(next, textWidth)+width > textWidth {
			next = math.Ceil(next/textWidth) * textWidth
		}
		if hasLegend(p) {
			legend = append(legend, tick{next, name})
			next += width
		}
	}
	legendLines := int(math.Ceil(next / textWidth))
	f.y = roundAxis(measure, ys, 8)
	f.frame(plotHeight, legendLines, func(steps int) axis { return tightAxis(p.X, xs, steps) })
	for i, l := range lines {
		ink, dashes := seriesInk(i)
		f.SetLineDash(dashes, 0)
		if legend != nil {
			x := imageMargin + vg.Length(math.Mod(legend[i].at, textWidth))
			y := f.top + vg.Length(legendLines-int(legend[i].at/textWidth))*lineHeight
			f.line(ink, 2, vg.Point{X: x, Y: y}, vg.Point{X: x + keyWidth, Y: y})
			f.write(legend[i].label, x+keyWidth+labelGap, y, fromLeft)
		}
		for _, stroke := range strokes(l, &f.x, int((f.right - f.left).Dots(pngDPI))) {
			points := make([]vg.Point, len(stroke))
			for j, s := range stroke {
				points[j] = vg.Point{X: f.across(s.x), Y: f.up(s.y)}
			}
			at := points[0]
			isApart := func(p vg.Point) bool { return p.Sub(at).Dot(p.Sub(at)) > 1 }
			if !slices.ContainsFunc(points, isApart) { // a stroke too short to see is a dot
				f.box(ink, at.X-1.5, at.Y-1.5, at.X+1.5, at.Y+1.5)
			} else {
				f.line(ink, 1.25, points...)
			}
		}
	}
}

// bars lie on their sides, so that long labels can be read.
func (f *figure) bars(b bars) {
	f.y = axis{name: b.name, lo: float64(len(b.labels)) - 0.5, hi: -0.5}
	for i, label := range b.labels {
		f.y.ticks = append(f.y.ticks, tick{float64(i), f.clip(label, imageWidth/3)})
	}
	f.frame(vg.Length(max(len(b.labels), 6))*barHeight, 0, b.axis)
	for i, v := range b.measure.Values {
		y := f.up(float64(i))
		if !finite(v) {
			f.write(b.amounts[i], f.left+labelGap, y, fromLeft)
			continue
		}
		ink, _ := seriesInk(0)
		if v < 0 {
			ink, _ = seriesInk(1)
		}
		f.box(ink, f.across(0), y-0.4*barHeight, f.across(v), y+0.4*barHeight)
	}
}

func (f *figure) histogram(edges axis, bins bars) {
	f.y = bins.axis(8)
	f.frame(plotHeight, 0, func(int) axis { return edges })
	ink, _ := seriesInk(0)
	for i, n := range bins.measure.Values {
		if n > 0 { // even one value among millions shows
			f.box(ink, f.across(edges.ticks[i].at)+0.5, f.bottom, f.across(edges.ticks[i+1].at)-0.5, max(f.up(n), f.bottom+1))
		}
	}
}
