// Package timer is the source that gains a row at the end of each period, as TimeTable does.
// It stores nothing: a row's time follows from its position.
package timer

import (
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
)

// New describes a table of one column, Timestamp. The period must be positive.
func New(period time.Duration) graph.Spec {
	t := &timer{period: int64(period)}
	fields := []column.Field{{Name: "Timestamp", Type: column.Time, Data: &t.times}}
	return graph.Spec{Op: t, Fields: fields, Shape: graph.AppendOnly, Source: &graph.Source{}, Holds: graph.HoldsNothing}
}

type timer struct {
	period int64
	times  times
}

func (t *timer) Step(s *graph.Step) error {
	if s.First {
		t.times = times{start: s.Now, period: t.period, positions: s.Out().Positions()}
	}
	rows := max(int((s.Now-t.times.start)/t.period), s.Out().Len())
	if err := s.CheckSize(rows); err != nil {
		return err
	}
	s.Append(rows - s.Out().Len())
	last := t.times.at(rows - 1)
	if last <= math.MaxInt64-t.period {
		s.WakeAt(last + t.period)
	}
	return nil
}

// times is the Timestamp column, which needs no memory.
type times struct {
	start, period int64
	positions     column.Column
}

func (t *times) at(row int) int64 { return t.start + int64(row+1)*t.period }

func (t *times) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	positions, err := t.positions.Read(s, rows)
	cells := s.Vector(column.Time, rows.N)
	for i, position := range positions.Ints {
		cells.Ints[i] = t.at(int(position))
	}
	return cells, err
}

func (t *times) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	cells, _ := t.Read(nil, rows)
	return &cells
}
