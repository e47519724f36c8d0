package chart

import (
	"math"
	"sort"
	"strconv"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

// bars are labelled amounts. All but the measure's name is escaped.
type bars struct {
	name            string // of the labels
	labels, amounts []string
	measure         host.Series
}

func barsOf(p *host.Points) bars {
	b := bars{name: printable(p.X.Name), measure: p.Y[0]}
	for i, label := range p.Labels {
		b.labels = append(b.labels, display.CellText(label))
		b.amounts = append(b.amounts, display.CellText(p.Amounts[i]))
	}
	return b
}

// axis includes zero, where every bar starts.
func (b bars) axis(steps int) axis {
	e := extentOf(b.measure.Values)
	if e.n > 0 {
		e.add(0)
	}
	if e.lo == e.hi {
		e.hi = margin(b.measure.Unit, 0)
	}
	return roundAxis(b.measure, e, steps)
}

// histogram counts the finite values in at most so many bins, whose edges are
// the axis's ticks. A bin holds its lower edge, and not its upper.
func histogram(s host.Series, most int) (edges axis, b bars) {
	e := extentOf(s.Values)
	if e.lo == e.hi {
		e.hi += margin(s.Unit, e.hi)
	}
	e.hi = min(math.Nextafter(e.hi, math.Inf(1)), math.MaxFloat64)
	// The Rice rule, doubled because rounding the width up loses as many as half.
	bins := int(4 * math.Cbrt(float64(e.n)))
	edges = roundAxis(s, e, min(max(bins, 10), most))
	b = bars{name: edges.name, measure: host.Series{Name: "count", Unit: host.Integers}}
	if e.n == 0 {
		return edges, b
	}
	counts := make([]float64, len(edges.ticks)-1)
	for _, v := range s.Values {
		if finite(v) {
			bin := sort.Search(len(counts)-1, func(i int) bool { return v < edges.ticks[i+1].at })
			counts[bin]++
		}
	}
	for counts[len(counts)-1] == 0 { // the margin of a constant
		counts = counts[:len(counts)-1]
	}
	edges.ticks = edges.ticks[:len(counts)+1]
	edges.hi = edges.ticks[len(counts)].at
	b.measure.Values = counts
	for i, n := range counts {
		from := edges.ticks[i]
		to := edges.ticks[i+1]
		label := "[" + from.label + ", " + to.label + ")"
		if s.Unit == host.Integers && to.at-from.at == 1 {
			label = from.label
		}
		b.labels = append(b.labels, label)
		b.amounts = append(b.amounts, strconv.Itoa(int(n)))
	}
	return edges, b
}
