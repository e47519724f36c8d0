package explore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/textsearch"
)

// A test sets passed, which starts false, for those of some rows that it seeks.
type test func(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error

// Find implements host.Explorer.
func (t *Table) Find(ctx context.Context, s host.Search, report host.Report) (*host.Found, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	p := newProgress(report)
	switch s.Target {
	case host.Match:
		return t.findText(ctx, s, p)
	case host.Failure:
		return t.findAround(ctx, s, p, func(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error {
			return graderOf(fields).markFailures(s, rows, passed)
		})
	case host.Moment:
		return t.findMoment(ctx, s, p)
	}
	return nil, fmt.Errorf("internal error: target %d", s.Target)
}

func (t *Table) findText(ctx context.Context, search host.Search, p *progress) (*host.Found, error) {
	query := textsearch.New(search.Text, t.Engine.Zone)
	holdsText := func(s *column.Scratch, fields []column.Field, rows column.Rows, passed []bool) error {
		for _, f := range fields {
			if f.Hidden || !query.MayMatch(f.Type) {
				continue
			}
			cells, err := readRun(s, f.Data, rows)
			if err != nil {
				return err
			}
			query.Mark(&cells, passed)
		}
		return nil
	}
	found, err := t.findAround(ctx, search, p, holdsText)
	if found == nil || err != nil {
		return nil, err
	}
	fields := found.Row.(row).fields
	holds := []bool{false}
	for i := 0; i < len(fields) && !holds[0]; i++ {
		if err := holdsText(t.scratch(ctx), fields[i:i+1], column.Range(0, 1), holds); err != nil {
			return nil, err
		}
		if holds[0] {
			found.Column = fields[i].Name
		}
	}
	return found, nil
}

// readRun is Read, but takes rows that lie side by side at their origin as a range, which needs no copy.
func readRun(s *column.Scratch, c column.Column, rows column.Rows) (column.Vector, error) {
	atOrigin := column.OriginRows(s, c, asRange(rows))
	return column.Origin(c).Read(s, asRange(atOrigin))
}

// asRange gives rows as a range if they are one.
func asRange(rows column.Rows) column.Rows {
	if len(rows.List) == 0 {
		return rows
	}
	first := int(rows.List[0])
	for i, slot := range rows.List {
		if int(slot) != first+i {
			return rows
		}
	}
	return column.Range(first, first+rows.N)
}

// findAround looks from the search's row to one end, and then from the other.
func (t *Table) findAround(ctx context.Context, s host.Search, p *progress, sought test) (*host.Found, error) {
	near := walk{start: s.From, stop: math.MaxInt, progress: p}
	far := walk{start: 0, stop: s.From, progress: p}
	if s.Backward {
		near = walk{start: s.From + 1, stop: 0, backward: true, progress: p}
		far = walk{start: math.MaxInt, stop: s.From + 1, backward: true, progress: p}
	}
	found, err := t.first(ctx, near, sought)
	if found != nil || err != nil {
		return found, err
	}
	found, err = t.first(ctx, far, sought)
	if found != nil {
		found.Wrapped = true
	}
	return found, err
}

// first gives the first row of a walk that passes a test, or nil.
func (t *Table) first(ctx context.Context, w walk, sought test) (found *host.Found, err error) {
	err = t.walk(ctx, w, func(b block) (bool, error) {
		offsets, err := b.passing(sought)
		if len(offsets) == 0 || err != nil {
			return false, err
		}
		offset := slices.Min(offsets)
		if w.backward {
			offset = slices.Max(offsets)
		}
		found = t.found(b.Table, b.from+offset)
		return true, nil
	})
	return found, err
}

// passing gives, in any order, where in the block the rows are that pass a test.
func (b block) passing(sought test) (offsets []int, err error) {
	var mu sync.Mutex
	fields := b.Settled()
	err = b.chunks(func(s *column.Scratch, lo int, slots column.Rows) error {
		passed := s.Bools(slots.N)
		clear(passed)
		err := sought(s, fields, slots, passed)
		if err != nil || !slices.Contains(passed, true) {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for i, ok := range passed {
			if ok {
				offsets = append(offsets, lo+i)
			}
		}
		return nil
	})
	return offsets, err
}
