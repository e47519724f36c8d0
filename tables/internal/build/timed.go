package build

import (
	"fmt"
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/op/timed"
)

// Recent keeps the rows later than now less span.
func (o *Op) Recent(in *graph.Table, name string, span time.Duration) (*graph.Table, error) {
	if span <= 0 {
		return nil, fmt.Errorf("the span must be positive, and is %v", span)
	}
	at, err := findTimes(in, name)
	if err != nil {
		return nil, err
	}
	stage := o.stage(in)
	times := o.asTimes(stage.column(at))
	in, err = stage.table()
	if err != nil {
		return nil, err
	}
	spec := timed.Recent(in, times, o.spanOver(in.Fields[at], span), in.Node().Log.Clock(), o.engine.Notice)
	o.keepWith(spec.Op)
	return o.addRowByRow(spec)
}

// Replay releases rows in the order of their times, speed times as fast as they came.
func (o *Op) Replay(in *graph.Table, name string, speed float64) (*graph.Table, error) {
	if !(speed > 0) || math.IsInf(speed, 0) {
		return nil, fmt.Errorf("the speed must be a positive number, and is %v", speed)
	}
	at, err := findTimes(in, name)
	if err != nil {
		return nil, err
	}
	in, err = o.Sort(in, []string{in.Fields[at].Name})
	if err != nil {
		return nil, err
	}
	if in.Shape == graph.Static && in.Len() > 0 {
		if last, err := in.Fields[at].Data.Read(nil, column.Range(in.Len()-1, in.Len())); err == nil && last.IsNull(0) {
			o.engine.Notice(fmt.Sprintf("Replay: rows whose %q is null are never released", name))
		}
	}
	c := &clock.Replay{Speed: speed}
	o.log.SetClock(c)
	return o.add(timed.Replay(in, o.asTimes(in.Fields[at]), c))
}

// asTimes gives a column that findTimes found, with a date as its start.
func (o *Op) asTimes(f column.Field) column.Field {
	return column.Widened(f, column.Time, o.engine.Zone)
}

// spanOver gives a span between the values of a column that findTimes found.
func (o *Op) spanOver(times column.Field, length time.Duration) clock.Span {
	if times.Type == column.Date {
		return clock.Span{Length: length, Zone: o.engine.Zone}
	}
	return clock.Span{Length: length}
}

// findTimes gives the position of the named column, which must hold times or dates.
func findTimes(in *graph.Table, name string) (int, error) {
	at, err := column.Find(in.Fields, name)
	if err == nil && !in.Fields[at].Type.Temporal() {
		err = fmt.Errorf("column %q has type %s, not time; convert it with parseTime or fromUnix", in.Fields[at].Name, in.Fields[at].Type)
	}
	return at, err
}
