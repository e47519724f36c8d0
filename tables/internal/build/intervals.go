package build

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/interval"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/watermark"
	"github.com/weir/weir/tables/internal/op/agg"
	"github.com/weir/weir/tables/internal/plan"
)

// Every aggregates windows of one width.
func (o *Op) Every(in *graph.Table, op plan.Every, names Names) (*graph.Table, error) {
	layout, err := interval.New(op.Width, op.Step, o.engine.Zone)
	if err != nil {
		return nil, err
	}
	width := time.Duration(op.Width.About())
	return o.intervals(in, op.Intervals, names, width, func(q agg.Timed) (graph.Spec, error) { return agg.Every(q, layout) })
}

// Sessions aggregates runs of rows.
func (o *Op) Sessions(in *graph.Table, op plan.Sessions, names Names) (*graph.Table, error) {
	return o.intervals(in, op.Intervals, names, op.Gap, func(q agg.Timed) (graph.Spec, error) {
		if at, _ := findTimes(in, op.Column); in.Fields[at].Type == column.Date { // intervals has found it
			return agg.Sessions(q, gapBetweenDates(op.Gap))
		}
		return agg.Sessions(q, op.Gap)
	})
}

// gapBetweenDates gives a gap that parts the starts of days as gap would if each had 24 hours.
// It is halfway between two whole numbers of days, which daylight saving cannot cross.
func gapBetweenDates(gap time.Duration) time.Duration {
	const day = 24 * time.Hour
	if gap <= 0 {
		return gap
	}
	return gap.Truncate(day) + day/2
}

// intervals is Agg for windows of time, which are about so wide. Describe gives their operator.
func (o *Op) intervals(in *graph.Table, op plan.Intervals, names Names, width time.Duration, describe func(agg.Timed) (graph.Spec, error)) (*graph.Table, error) {
	a, times, err := o.timedAggregation(in, op, names)
	if err != nil {
		return nil, err
	}
	grouped := newGroupKeys(a.by)
	q := agg.Timed{In: a.in, Times: o.asTimes(times), By: grouped.fields, Calls: a.calls}
	q.Rejects = watermark.NewRejects(o.log.Name, o.rejectFields(a, times), o.engine.Zone, o.engine.Notice, &o.engine.pendingNotices)
	o.log.Rejects = q.Rejects.Ledger
	keeper := new(closedWindows)
	if op.Closed && a.in.Shape != graph.Static {
		config := watermark.Config{
			Lateness: o.spanOver(times, op.Lateness),
			Width:    width,
			Clock:    a.in.Node().Log.Clock(),
			Rejects:  q.Rejects,
		}
		if err := o.resumeWindows(a.in, keeper, &config); err != nil {
			return nil, err
		}
		q.Watermark = watermark.New(a.in, times.Data, config)
	}
	spec, err := describe(q)
	if err != nil {
		return nil, err
	}
	spec.Fields = grouped.resultFields(spec.Fields, len(boundNames))
	keeper.watermark = q.Watermark
	keeper.closer, _ = spec.Op.(watermark.Closer)
	windows, err := o.addWindows(spec, q)
	if err != nil {
		return nil, err
	}
	a.by = windows.Fields[:len(boundNames)+len(a.by)]
	return o.combine(windows, a, names.Formulas)
}

// boundNames are those of the columns that come before a window's keys.
var boundNames = [...]string{"Start", "End"}

func (o *Op) timedAggregation(in *graph.Table, op plan.Intervals, names Names) (a aggregation, times column.Field, err error) {
	at, err := findTimes(in, op.Column)
	if err != nil {
		return a, times, err
	}
	stage := o.stage(in)
	times = stage.column(at)
	a.by, err = stage.keys(Args{Formulas: op.By, Names: names.By})
	if err != nil {
		return a, times, err
	}
	for _, key := range a.by {
		if slices.Contains(boundNames[:], key.Name) {
			return a, times, fmt.Errorf(`a key is named %q, as a column of the result is; rename it, as in By("Key = %s")`, key.Name, key.Name)
		}
	}
	a.results, a.calls, err = stage.aggregates(Args{Formulas: op.Formulas, Names: names.Formulas}, a.by)
	if err != nil {
		return a, times, err
	}
	a.in, err = stage.table()
	return a, times, err
}

// rejectFields gives the columns by which a reject shows its row: those that cost nothing more to read.
func (o *Op) rejectFields(a aggregation, times column.Field) []column.Field {
	if o.overLargeFile {
		return append([]column.Field{times}, a.by...)
	}
	return slices.DeleteFunc(slices.Clone(column.Shown(a.in.Fields)), func(f column.Field) bool { return f.Lazy })
}

// addWindows adds the node of some windows. Closed ones count every row that a source drops again,
// and open ones do if it blinks.
func (o *Op) addWindows(spec graph.Spec, q agg.Timed) (*graph.Table, error) {
	closed := q.Watermark != nil
	if closed {
		q.Watermark.Connect(&spec)
	}
	dependsOnOrder := closed || slices.ContainsFunc(q.Calls, agg.Call.DependsOnOrder)
	switch {
	case blinksOutOfOrder(q.In) && dependsOnOrder:
		return nil, errReordered
	case blinks(q.In):
		return o.accumulate(spec)
	case closed && q.In.Passing != nil:
		q.In.Passing.Consume() // first, so that no row is passed over after the check
		spec.Op = refusingDropped(spec.Op, q.In.Passing)
	}
	return o.add(spec)
}

var errWindowsShort = errors.New("KeepLast has already dropped rows, which closed windows would leave out; " +
	"follow the source without KeepLast, as closed windows keep no rows, or with Blink")

// refusingDropped fails an operator's first step if its source has dropped rows by then.
func refusingDropped(op graph.Operator, passing *graph.Passing) graph.Operator {
	return graph.StepFunc(func(s *graph.Step) error {
		if s.First && passing.HasDropped() {
			return errWindowsShort
		}
		return op.Step(s)
	})
}
