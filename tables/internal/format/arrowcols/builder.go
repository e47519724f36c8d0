// Package arrowcols converts between Arrow record batches and columns. A Builder
// takes batches and gives fields; an Encoder takes vectors and gives batches.
//
// For reading, start with builder.go and then sink.go, which picks a sink for each Arrow
// type. For writing, start with encoder.go.
package arrowcols

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/work"
)

// ErrLimit says that the columns would take more than Options.MaxBytes.
var ErrLimit = errors.New("the data unpacks to more than the limit")

// Options say how to build columns. The zero value serves.
type Options struct {
	// Zone is that of timestamps that state none; nil is UTC.
	Zone *time.Location
	// Rows is how many rows are to come, if that is known.
	Rows int
	// MaxBytes, if not 0, is about the most memory that the columns may take.
	MaxBytes int64
	// AsText names columns whose times, dates and decimals are wanted as text, which
	// holds any year and every trailing zero.
	AsText []string
}

// A Builder gathers record batches into columns. It is of no use after an error.
type Builder struct {
	run     *work.Run
	options Options
	schema  *arrow.Schema
	sinks   []sink  // one for each field of the schema
	leaves  []*leaf // one for each column
	rows    int
	spent   atomic.Int64

	verdicts []*verdict // one for each sink of values
	ends     []mark     // by field

	// whole is set if the rows are only one segment of that Field.
	whole   *Field
	segment int
}

// A mark counts the leaves and verdicts of a field and of those before it.
type mark struct{ leaves, verdicts int }

// A Table is what a Builder made. Each Data is a *column.Vector.
type Table struct {
	Fields  []column.Field
	Rows    int
	Notices []string
}

// NewBuilder gives a builder that works on run, or refuses a type that no column can hold.
func NewBuilder(run *work.Run, schema *arrow.Schema, o Options) (*Builder, error) {
	o.Zone = cmp.Or(o.Zone, time.UTC)
	o.MaxBytes = cmp.Or(o.MaxBytes, math.MaxInt64)
	b := &Builder{run: run, options: o, schema: schema}
	if err := b.addSinks(); err != nil {
		return nil, err
	}
	if len(b.leaves) > cells.MaxColumns {
		return nil, cells.ErrManyColumns
	}
	b.nameLeaves()
	return b, b.checkRows(int64(o.Rows))
}

func (b *Builder) addSinks() error {
	for _, f := range b.schema.Fields() {
		s, err := b.newSink(f, f.Name, nil)
		if err != nil {
			return err
		}
		b.sinks = append(b.sinks, s)
		b.ends = append(b.ends, mark{len(b.leaves), len(b.verdicts)})
	}
	return nil
}

func (b *Builder) nameLeaves() {
	names := make([]string, len(b.leaves))
	fields := make([]column.Field, len(b.leaves))
	for i, l := range b.leaves {
		names[i] = strings.ToValidUTF8(l.name, "\uFFFD")
	}
	for i, name := range header.Names(names) {
		b.leaves[i].name = name
		fields[i].Name = name
	}
	for _, name := range b.options.AsText {
		if i, err := column.Find(fields, name); err == nil {
			b.leaves[i].asText = true
		}
	}
}

// checkRows refuses a number of rows before any memory is spent on them.
func (b *Builder) checkRows(rows int64) error {
	switch {
	case rows < 0 || rows > column.MaxRows:
		return fmt.Errorf("there are more rows than the limit of %d", column.MaxRows)
	case rows*int64(len(b.leaves))*cellBytes > b.options.MaxBytes:
		return ErrLimit
	}
	return nil
}

// spend accounts for count things of a size, and notices cancellation.
func (b *Builder) spend(count, size int) error {
	if b.spent.Add(int64(count)*int64(size)) > b.options.MaxBytes {
		return ErrLimit
	}
	return b.run.Ctx.Err()
}

// Add copies the rows of batches, a column to a worker. The caller may release
// them afterwards. They need not have been validated.
func (b *Builder) Add(batches ...arrow.RecordBatch) error {
	for _, batch := range batches {
		if s := batch.Schema(); s != b.schema && !s.Equal(b.schema) {
			return errors.New("a record batch has other columns than the first")
		}
		if err := cmp.Or(b.checkRows(batch.NumRows()), b.checkRows(int64(b.rows)+batch.NumRows())); err != nil {
			return err
		}
		b.rows += int(batch.NumRows())
	}
	return b.run.Tasks(len(b.sinks), func(_ *work.Worker, i int) error {
		for _, batch := range batches {
			if err := b.addColumn(i, batch.Column(i), int(batch.NumRows())); err != nil {
				return err
			}
		}
		return nil
	})
}

// addColumn checks an array's layout, and leaves its offsets and indices to the
// bounds checks: a full validation would read a dictionary again for each batch.
func (b *Builder) addColumn(i int, arr arrow.Array, n int) (err error) {
	damaged := func(cause any) error { return fmt.Errorf("column %q is damaged: %v", b.schema.Field(i).Name, cause) }
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	if arr.Len() != n {
		return damaged(fmt.Sprintf("it has %d rows in a batch of %d", arr.Len(), n))
	}
	if err := validate(arr); err != nil {
		return damaged(err)
	}
	for lo := 0; lo < n && err == nil; lo += stride {
		err = b.sinks[i].add(arr, column.Range(lo, min(lo+stride, n)))
	}
	return err
}

// Finish gives the columns, which share no memory with the batches. Call it once.
func (b *Builder) Finish() (Table, error) {
	parts := make([]*part, len(b.sinks))
	err := b.run.Tasks(len(parts), func(_ *work.Worker, i int) (err error) {
		parts[i], err = b.sinks[i].finish()
		return err
	})
	if err != nil {
		return Table{}, err
	}
	t := Table{Rows: b.rows}
	for _, p := range parts {
		t.Fields = p.appendFields(t.Fields)
	}
	for i, l := range b.leaves {
		t.Fields[i].Name = l.name
		if l.notice != "" {
			t.Notices = append(t.Notices, fmt.Sprintf("column %q %s", l.name, l.notice))
		}
	}
	return t, nil
}
