package build

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/source/file"
)

// A Chart reads the columns of a table that a drawing needs.
type Chart struct {
	Reader
	kind    host.ChartKind
	columns []string // x, then each y
	keys    []string
	first   []column.Field // the table's, when the chart was made
}

var errNoCharts = errors.New("only the weir console draws charts: run this there, or take the rows with Scan")

// Chart checks that the columns, x and then each y, suit the kind of chart.
func (r Reader) Chart(kind host.ChartKind, names []string) (Chart, error) {
	fields := r.Node.Table().Fields
	c := Chart{Reader: r, kind: kind, first: fields}
	if kind == host.Lines && len(names) < 2 {
		return c, errors.New(`name at least one column for y, as in Plot("Time", "Price")`)
	}
	for i, name := range names {
		at, err := column.Find(fields, name)
		if err != nil {
			return c, err
		}
		c.columns = append(c.columns, fields[at].Name)
		t := fields[at].Type
		isAmount := t.Numeric() || t == column.Duration
		isAxis := i == 0 && kind != host.Bars
		switch {
		case isAxis && !isAmount && !t.Temporal():
			return c, fmt.Errorf("column %q is %s, but must hold numbers, times or durations", name, t)
		case i > 0 && !isAmount:
			return c, fmt.Errorf("column %q is %s, but must hold numbers or durations", name, t)
		case i > 1 && t.Numeric() != fields[column.IndexOf(fields, c.columns[1])].Type.Numeric():
			return c, fmt.Errorf("columns %q and %q cannot share an axis: only one holds durations", names[1], name)
		}
	}
	return c, nil
}

// field gives one of the chart's columns, even if a pivot has lost it.
func (c Chart) field(t *graph.Table, name string) column.Field {
	if at := column.IndexOf(t.Fields, name); at >= 0 {
		return t.Fields[at]
	}
	lost := c.first[column.IndexOf(c.first, name)]
	if t.Shape == graph.Static { // it has stopped, and its rows have other slots
		lost.Data = column.Nulls{Type: lost.Type}
	}
	return lost
}

// Points implements host.Chart.
func (c Chart) Points(ctx context.Context, maxBars int) (*host.Points, error) {
	if c.Err != nil {
		return nil, c.Err
	}
	points := &host.Points{Kind: c.kind, By: slices.Clone(c.keys)}
	var fields []column.Field
	var rows int
	err := c.Node.Read(ctx, func(_ context.Context, t *graph.Table) error {
		rows = t.Len()
		points.Size = rows
		if c.kind == host.Bars {
			rows = min(rows, maxBars)
		}
		for _, name := range slices.Concat(c.columns, c.keys) {
			fields = append(fields, c.field(t, name))
		}
		if t.Shape != graph.Static {
			fields = column.Snapshot(fields, t.Slots(0, rows))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, step := range c.Node.Log.Lineage() {
		points.Rejected += step.Rejects.Count()
	}
	const valueBytes = 8
	if err := c.Engine.Graph.Meter().Afford(int64(rows) * int64(len(fields)) * valueBytes); err != nil {
		return nil, err
	}
	series := make([]host.Series, len(c.columns))
	for i, f := range fields[:len(series)] {
		series[i] = host.Series{Name: f.Name, Unit: unitOf(f.Type), Values: make([]float64, 0, rows)}
	}
	keys := keyFinder{zone: c.Engine.Zone, numbers: map[string]int32{}}
	err = c.Engine.eachChunk(ctx, fields, rows, func(chunk []column.Vector, rows int) error {
		if c.kind != host.Bars {
			for i := range series {
				extend(&series[i], &chunk[i], c.Engine.Zone)
			}
			if len(c.keys) == 0 {
				return nil
			}
			return keys.add(chunk[len(series):], rows)
		}
		extend(&series[1], &chunk[1], c.Engine.Zone)
		for row := range rows {
			cells := cellsOf(chunk, row, c.Engine.Zone)
			points.Labels = append(points.Labels, cells[0])
			points.Amounts = append(points.Amounts, cells[1])
		}
		return nil
	})
	points.X = series[0]
	points.Y = series[1:]
	points.Keys, points.KeyOf = keys.sorted()
	return points, err
}

func unitOf(t column.Type) host.Unit {
	switch t.Kind() {
	case column.Int:
		return host.Integers
	case column.Duration:
		return host.Durations
	case column.Time, column.Date:
		return host.Times
	case column.Float, column.Decimal, column.Bool, column.String, column.Any: // all but numbers are only labels
	}
	return host.Reals
}

// noZone has days of 24 hours, and no name for an axis to show.
var noZone = time.FixedZone("", 0)

// extend adds the cells of v to a series. A time or date is given as nanoseconds from the series' origin.
func extend(s *host.Series, v *column.Vector, zone *time.Location) {
	const second = int64(time.Second)
	for i := range v.N {
		if v.IsNull(i) {
			s.Nulls++
			s.Values = append(s.Values, math.NaN())
			continue
		}
		var value float64
		switch v.Type.Kind() {
		case column.Int, column.Duration:
			value = float64(v.Ints[i])
		case column.Float:
			value = v.Floats[i]
		case column.Decimal:
			value = v.Decimals[i].Float(v.Type.Scale())
		case column.Date:
			start := column.DayStart(v.Ints[i], noZone)
			if isFirst := len(s.Values) == s.Nulls; isFirst {
				s.Origin = start
			}
			value = float64(start.Unix()-s.Origin.Unix()) * float64(second)
		case column.Time:
			if s.Origin.IsZero() {
				s.Origin = time.Unix(v.Ints[i]/second, 0).In(zone)
			}
			value = float64(v.Ints[i]/second-s.Origin.Unix())*float64(second) + float64(v.Ints[i]%second)
		case column.Bool, column.String, column.Any:
			panic(column.Unexpected(v.Type))
		}
		s.Values = append(s.Values, value)
	}
}

// Watch has the host show c as it changes.
func (c Chart) Watch() error {
	h, ok := c.Engine.Host.(host.ChartHost)
	if !ok {
		return errNoCharts
	}
	return c.Engine.Idle(func(ctx context.Context) error { return h.WatchChart(ctx, c) })
}

// WriteChart has the host draw c, and puts the image in a file.
func (o *Op) WriteChart(c Chart, path string) error {
	h, ok := o.engine.Host.(host.ChartHost)
	if !ok {
		return errNoCharts
	}
	o.describe(path)
	return o.withFiles(func(env file.Env) error {
		return sink.WriteImage(o.engine.sinkEnv(env), path, func(format string) ([]byte, error) {
			if err := c.AwaitInput(env.IO.Ctx); err != nil {
				return nil, err
			}
			return h.ChartImage(env.IO.Ctx, c, format)
		})
	})
}
