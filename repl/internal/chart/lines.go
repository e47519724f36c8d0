package chart

import (
	"slices"
	"strings"

	"github.com/weir/weir/tables/host"
)

// lineExtents gives the range of x, and of the y that have an x. The series is
// what the y axis measures, and has a name only if there is one y.
func lineExtents(p *host.Points, lines []line) (x, y extent, measure host.Series) {
	for _, l := range lines {
		for i, v := range l.ys {
			if finite(l.xs[i]) {
				x.add(l.xs[i])
				y.add(v)
			}
		}
	}
	measure.Unit = p.Y[0].Unit
	for _, s := range p.Y {
		if s.Unit == host.Reals {
			measure.Unit = host.Reals
		}
	}
	if len(p.Y) == 1 {
		measure.Name = p.Y[0].Name
	}
	if len(p.By) > 0 {
		measure.Name = strings.TrimPrefix(measure.Name+" by ", " ") + strings.Join(p.By, ", ")
	}
	return x, y, measure
}

// A sample is a point of a line. Samples are ordered by x, and then by row.
type sample struct {
	x, y float64
	row  int
}

func (s sample) before(t sample) bool { return s.x < t.x || s.x == t.x && s.row < t.row }

// A summary is the four samples that draw any number within one pixel column.
type summary struct {
	first, low, high, last sample
	filled                 bool
}

func (m *summary) add(s sample) {
	switch {
	case !m.filled:
		*m = summary{s, s, s, s, true}
	case s.before(m.first):
		m.first = s
	case m.last.before(s):
		m.last = s
	}
	if s.y < m.low.y {
		m.low = s
	} else if s.y > m.high.y {
		m.high = s
	}
}

func (m *summary) samples() []sample {
	switch {
	case !m.filled:
		return nil
	case m.high.before(m.low):
		return slices.Compact([]sample{m.first, m.high, m.low, m.last})
	}
	return slices.Compact([]sample{m.first, m.low, m.high, m.last})
}

// strokes gives the unbroken parts of a line, in order of x, for a drawing so many
// pixels wide. It sorts nothing, and its result grows only with the width: of the
// breaks within one pixel column, the first and the last are kept.
func strokes(l line, x *axis, pixels int) (all [][]sample) {
	xs := l.xs
	ys := l.ys
	type pixelColumn struct {
		gaps  summary
		parts [3]summary // before, among and after the gaps
	}
	columns := make([]pixelColumn, pixels)
	columnOf := func(v float64) *pixelColumn { return &columns[pixel(x.position(v), pixels)] }
	for _, at := range l.gaps {
		columnOf(at).gaps.add(sample{x: at})
	}
	for i, y := range ys {
		if !finite(y) && finite(xs[i]) {
			columnOf(xs[i]).gaps.add(sample{x: xs[i], row: i})
		}
	}
	for i, y := range ys {
		if !finite(y) || !finite(xs[i]) {
			continue
		}
		c := columnOf(xs[i])
		s := sample{xs[i], y, i}
		switch {
		case !c.gaps.filled || s.before(c.gaps.first):
			c.parts[0].add(s)
		case s.before(c.gaps.last):
			c.parts[1].add(s)
		default:
			c.parts[2].add(s)
		}
	}
	all = [][]sample{nil}
	for i := range columns {
		for part := range columns[i].parts {
			if part > 0 && columns[i].gaps.filled {
				all = append(all, nil)
			}
			all[len(all)-1] = append(all[len(all)-1], columns[i].parts[part].samples()...)
		}
	}
	return slices.DeleteFunc(all, func(stroke []sample) bool { return len(stroke) == 0 })
}

// pixel gives which of n is nearest to a position from 0 to 1.
func pixel(position float64, n int) int { return min(max(int(position*float64(n-1)+0.5), 0), n-1) }
