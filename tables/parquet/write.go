package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/nesting"
	"github.com/weir/weir/tables/internal/work"
)

// Sizes say where a file is cut.
type sizes struct{ groupRows, pageValues, pageBytes int }

// An encodedChunk is a column chunk, with offsets that count from its own start.
type encodedChunk struct {
	bytes    bytes.Buffer
	meta     format.ColumnMetaData
	hasNanos bool
}

func write(job codec.Job, w io.Writer, rows codec.Rows) error {
	return writeCut(job, w, rows, sizes{groupRows: 256 * job.Run.ChunkRows, pageValues: 1 << 15, pageBytes: 1 << 20})
}

// A writer writes row groups, and keeps only their metadata.
type writer struct {
	job       codec.Job
	out       io.Writer
	nodes     []*outputNode // by field
	outputs   []*output
	encoders  []encoder // by worker
	sequencer *sequencer

	groups []format.RowGroup
	offset int64
}

// writeCut is write with row groups and pages of the given sizes.
func writeCut(job codec.Job, out io.Writer, rows codec.Rows, cut sizes) error {
	if err := job.RefuseText("Parquet"); err != nil {
		return err
	}
	if len(rows.Fields) == 0 {
		return errors.New("a Parquet file needs at least one column")
	}
	shapes, err := nesting.Survey(job.Run, rows)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, magic); err != nil {
		return err
	}
	w := newWriter(job, out, rows.Fields, shapes, cut)
	// Rows that must be read are held until their group is encoded. Others cost
	// nothing to hold, and several groups at once keep every worker busy.
	groupBytes := int64(32 << 20)
	atOnce := 1
	if rows.InMemory() {
		groupBytes = 256 << 20
		atOnce = 2 * job.Run.Workers
	}
	var waiting []codec.Batch
	for batch, err := range rows.Batches(job.Run, cut.groupRows, job.Run.Buffer(groupBytes)) {
		if err != nil {
			return err
		}
		waiting = append(waiting, batch)
		if len(waiting) < atOnce {
			continue
		}
		if err := w.writeGroups(waiting); err != nil {
			return err
		}
		waiting = nil
	}
	if err := w.writeGroups(waiting); err != nil {
		return err
	}
	return w.writeFooter(rows.N)
}

func newWriter(job codec.Job, out io.Writer, fields []column.Field, shapes []*nesting.Shape, cut sizes) *writer {
	const chunksPerWorker = 8 // bounds what is held in memory
	w := &writer{job: job, out: out, encoders: make([]encoder, job.Run.Workers), offset: int64(len(magic))}
	w.nodes, w.outputs = planOutputs(fields, shapes)
	for i := range w.encoders {
		w.encoders[i].sizes = cut
	}
	w.sequencer = newSequencer(chunksPerWorker*job.Run.Workers, w.writeChunk)
	return w
}

// writeGroups encodes a row group for each batch, its leaves in parallel.
func (w *writer) writeGroups(batches []codec.Batch) error {
	columns := len(w.outputs)
	first := len(w.groups) * columns
	for _, b := range batches {
		w.groups = append(w.groups, format.RowGroup{NumRows: int64(b.N)})
	}
	return w.job.Run.Tasks(len(batches)*columns, func(worker *work.Worker, i int) error {
		return w.sequencer.produce(first+i, func(c *encodedChunk) error {
			e := &w.encoders[worker.ID]
			e.output = w.outputs[i%columns]
			e.encodedChunk = c
			if err := e.gather(w.job, worker, batches[i/columns]); err != nil {
				return err
			}
			return inColumn(e.column, e.encode())
		})
	})
}

// writeChunk is given the file's chunks in order.
func (w *writer) writeChunk(i int, c *encodedChunk) error {
	o := w.outputs[i%len(w.outputs)]
	o.nanos = o.nanos || c.hasNanos
	place(&w.groups[i/len(w.outputs)], c.meta, w.offset)
	w.offset += c.meta.TotalCompressedSize
	_, err := w.out.Write(c.bytes.Bytes())
	return err
}

// place adds to a row group the chunk that starts at offset.
func place(g *format.RowGroup, meta format.ColumnMetaData, offset int64) {
	if meta.DataPageOffset > 0 {
		meta.DictionaryPageOffset = offset
	}
	meta.DataPageOffset += offset
	if len(g.Columns) == 0 {
		g.FileOffset = offset
	}
	g.Columns = append(g.Columns, format.ColumnChunk{MetaData: meta})
	g.TotalByteSize += meta.TotalUncompressedSize
	g.TotalCompressedSize += meta.TotalCompressedSize
}

func (w *writer) writeFooter(rows int) error {
	absent, err := absentMetadata(w.nodes)
	if err != nil {
		return err
	}
	groups := w.groups
	meta := format.FileMetaData{
		Version: 2, CreatedBy: "weir", NumRows: int64(rows), RowGroups: groups,
		Schema:           []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(w.nodes)))}},
		KeyValueMetadata: append([]format.KeyValue{{Key: arrowKey, Value: arrowSchema(w.nodes)}}, absent...),
		ColumnOrders:     slices.Repeat([]format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}}, len(w.outputs)),
	}
	for _, n := range w.nodes {
		meta.Schema = n.appendSchema(meta.Schema)
	}
	for i := range min(len(groups), math.MaxInt16+1) {
		groups[i].Ordinal = int16(i)
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
	if err != nil {
		return err
	}
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	footer = append(footer, magic...)
	_, err = w.out.Write(footer)
	return err
}
