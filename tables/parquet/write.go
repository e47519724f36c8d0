package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

// Sizes say where a file is cut.
type sizes struct{ groupRows, pageValues, pageBytes int }

// An output is how one column is written.
type output struct {
	column.Field
	stored       column.Type // of its values, or of a list's elements
	list, binary bool
	// nanos is set once a time has digits below the microsecond. DuckDB drops
	// those from a column that Parquet marks as UTC, so only the Arrow schema
	// gives such a column's zone.
	nanos bool
}

func newOutput(f column.Field) output {
	o := output{Field: f, stored: f.Type}
	if f.Type != column.Any {
		return o
	}
	o.stored, o.binary = column.String, f.GoType == bytesType()
	elem := f.Elem
	if elem == nil && !o.binary && f.GoType != nil && f.GoType.Kind() == reflect.Slice {
		elem = f.GoType.Elem()
	}
	if elem != nil && column.TypeOf(elem) != column.Any {
		o.stored, o.list = column.TypeOf(elem), true
	}
	return o
}

func (o *output) path() []string {
	if o.list {
		return []string{o.Name, "list", "element"}
	}
	return []string{o.Name}
}

func (o *output) physical() format.Type {
	switch o.stored {
	case column.Float:
		return format.Double
	case column.Bool:
		return format.Boolean
	case column.String:
		return format.ByteArray
	}
	return format.Int64
}

func (o *output) schema() []format.SchemaElement {
	optional, one := thrift.New(format.Optional), thrift.New[int32](1)
	e := format.SchemaElement{Name: o.Name, Type: thrift.New(o.physical()), RepetitionType: optional}
	switch {
	case o.stored == column.String && !o.binary:
		e.LogicalType.Value, e.ConvertedType = &format.StringType{}, thrift.New(deprecated.UTF8)
	case o.stored == column.Time:
		e.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: !o.nanos, Unit: format.TimeUnit{Value: &format.NanoSeconds{}}}
	}
	if !o.list {
		return []format.SchemaElement{e}
	}
	e.Name = "element"
	return []format.SchemaElement{
		{Name: o.Name, RepetitionType: optional, NumChildren: one,
			ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: &format.ListType{}}},
		{Name: "list", RepetitionType: thrift.New(format.Repeated), NumChildren: one},
		e,
	}
}

// An encodedChunk is a column chunk, with offsets that count from its own start.
type encodedChunk struct {
	bytes    bytes.Buffer
	meta     format.ColumnMetaData
	hasNanos bool
}

func write(job codec.Job, w io.Writer, rows codec.Rows) error {
	return writeCut(job, w, rows, sizes{groupRows: 1 << 20, pageValues: 1 << 15, pageBytes: 1 << 20})
}

func writeCut(job codec.Job, w io.Writer, rows codec.Rows, cut sizes) error {
	if err := job.RefuseText("Parquet"); err != nil {
		return err
	}
	if len(rows.Fields) == 0 {
		return errors.New("a Parquet file needs at least one column")
	}
	outputs := make([]output, len(rows.Fields))
	for i, f := range rows.Fields {
		outputs[i] = newOutput(f)
	}
	groups := make([]format.RowGroup, (rows.N+cut.groupRows-1)/cut.groupRows)
	for g := range groups {
		groups[g].NumRows = int64(min(cut.groupRows, rows.N-g*cut.groupRows))
	}
	if _, err := io.WriteString(w, magic); err != nil {
		return err
	}
	const chunksPerWorker = 8 // bounds what is held in memory
	offset, encoders := int64(len(magic)), make([]encoder, job.Run.Workers)
	line := newLine(chunksPerWorker*job.Run.Workers, func(i int, c *encodedChunk) error {
		o := &outputs[i%len(outputs)]
		o.nanos = o.nanos || c.hasNanos
		place(&groups[i/len(outputs)], c.meta, offset)
		offset += c.meta.TotalCompressedSize
		_, err := w.Write(c.bytes.Bytes())
		return err
	})
	err := job.Run.Tasks(len(groups)*len(outputs), func(w *work.Worker, i int) error {
		return line.make(i, func(c *encodedChunk) error {
			e, start := &encoders[w.ID], i/len(outputs)*cut.groupRows
			e.sizes, e.output, e.encodedChunk = cut, &outputs[i%len(outputs)], c
			if err := e.gather(job, w, start, min(start+cut.groupRows, rows.N)); err != nil {
				return err
			}
			return inColumn(e.Name, e.encode())
		})
	})
	if err != nil {
		return err
	}
	return writeFooter(w, outputs, groups, rows.N)
}

// place adds to a row group the chunk that starts at offset.
func place(g *format.RowGroup, meta format.ColumnMetaData, offset int64) {
	if meta.DataPageOffset > 0 {
		meta.DictionaryPageOffset = offset
	}
	if meta.DataPageOffset += offset; len(g.Columns) == 0 {
		g.FileOffset = offset
	}
	g.Columns = append(g.Columns, format.ColumnChunk{MetaData: meta})
	g.TotalByteSize += meta.TotalUncompressedSize
	g.TotalCompressedSize += meta.TotalCompressedSize
}

func writeFooter(w io.Writer, outputs []output, groups []format.RowGroup, rows int) error {
	meta := format.FileMetaData{
		Version: 2, CreatedBy: "weir", NumRows: int64(rows), RowGroups: groups,
		Schema:           []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(outputs)))}},
		KeyValueMetadata: []format.KeyValue{{Key: arrowKey, Value: arrowSchema(outputs)}},
		ColumnOrders:     slices.Repeat([]format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}}, len(outputs)),
	}
	for i := range outputs {
		meta.Schema = append(meta.Schema, outputs[i].schema()...)
	}
	for i := range groups {
		groups[i].Ordinal = int16(i)
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	return err
}
